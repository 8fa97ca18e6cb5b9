import fc from 'fast-check';

/** `npm run fuzz` gives each property this long, on a new seed. The unit tests give it a few runs, on a fixed one. */
const FUZZ_MS = Number(process.env.FUZZ_SECONDS ?? 3) * 1000;
const FUZZING = import.meta.env.MODE === 'fuzz';

if (!(FUZZ_MS > 0)) throw new Error(`FUZZ_SECONDS must be a positive number, not "${process.env.FUZZ_SECONDS}"`);

export const TIMEOUT = { timeout: FUZZ_MS + 60_000 };

export function budget(shortRuns: number) {
  return FUZZING ? { numRuns: Infinity, interruptAfterTimeLimit: FUZZ_MS } : { numRuns: shortRuns, seed: 1 };
}

export const pieceSizes = fc.array(fc.integer({ min: 1, max: 40 }), { maxLength: 6 });

/** Each replaces some bytes, at a place that wraps around, by others. */
export const damage = fc.array(
  fc.record({ at: fc.nat(), remove: fc.nat(3), insert: fc.uint8Array({ maxLength: 3 }) }),
  { minLength: 1, maxLength: 4 },
);

export function damaged(bytes: Uint8Array, edits: { at: number; remove: number; insert: Uint8Array }[]): Uint8Array {
  return edits.reduce((body, { at, remove, insert }) => {
    const start = at % (body.length + 1);
    return Buffer.concat([body.subarray(0, start), insert, body.subarray(start + remove)]);
  }, bytes);
}
