/** Ways to cut a response into chunks. */
function inPieces(bytes: Uint8Array, nextSize: () => number): Uint8Array[] {
  const pieces: Uint8Array[] = [];
  for (let start = 0; start < bytes.length; start += pieces.at(-1).length) {
    pieces.push(bytes.slice(start, start + nextSize()));
  }
  return pieces;
}

/** Numbers in [0, 1), the same for the same seed. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

export const SPLITS = {
  'byte by byte': (bytes: Uint8Array) => inPieces(bytes, () => 1),
  'in uneven pieces': (bytes: Uint8Array) => {
    const random = seededRandom(bytes.length);
    return inPieces(bytes, () => 1 + Math.floor(random() * 200));
  },
};
