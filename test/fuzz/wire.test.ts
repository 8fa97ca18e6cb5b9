import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { frames } from '../../lib/wire/frames';
import { gunzip } from '../../lib/wire/gzip';
import { jsonBody } from '../../lib/wire/json';
import { jsonValues } from '../../lib/wire/json-values';
import { lines } from '../../lib/wire/lines';
import { decode, type Message } from '../../lib/wire/protobuf';
import { sse } from '../../lib/wire/sse';
import { collect, type Framer, frameHeader, split, utf8 } from '../wire/feed';
import { budget, damage, damaged, pieceSizes, TIMEOUT } from './budget';

const SYNTAX = ['data:', 'event:', 'id:', ':', ' ', '\n', '\n\n', '\r', '[', ']', '{', '}', ',', '"', '\\', '1', '😀'];
const syntaxSoup = fc.string({ unit: fc.constantFrom(...SYNTAX, '\ufeff'), maxLength: 60, size: 'max' });
const noise = fc.tuple(syntaxSoup.map(utf8), damage).map((parts) => damaged(...parts));
const lineText = fc.string({ unit: 'grapheme' });

const valuesAt =
  (depth: number): Framer<unknown> =>
  (tell) =>
    jsonValues(
      depth,
      (...found) => tell(found),
      () => tell('closed'),
    );

function holds<Inputs extends [unknown, ...unknown[]]>(
  name: string,
  inputs: { [Key in keyof Inputs]: fc.Arbitrary<Inputs[Key]> },
  check: (...inputs: Inputs) => void,
): void {
  test(name, TIMEOUT, () => fc.assert(fc.property<Inputs>(...inputs, check), budget(200)));
}

describe('any bytes give the same, however they are split', () => {
  const framers = { sse, lines, jsonBody, 'top-level values': valuesAt(0), 'nested values': valuesAt(1) };
  for (const [name, framer] of Object.entries<Framer<unknown>>(framers)) {
    holds(name, [noise, pieceSizes], (bytes, sizes) => {
      const whole = collect(framer, bytes);
      expect(collect(framer, ...split(bytes, sizes))).toEqual(whole);
      expect(collect(framer, ...split(Buffer.from(bytes).toString(), sizes))).toEqual(whole);
    });
  }
});

describe('what is written is read back', () => {
  const events = fc.array(fc.record({ event: fc.stringMatching(/^\w+$/), data: fc.array(lineText, { minLength: 1 }) }));
  holds('events', [events, fc.constantFrom('\n', '\r\n'), pieceSizes], (written, ending, sizes) => {
    const fields = written.flatMap(({ event, data }) => [
      `event: ${event}`,
      ...data.map((line) => `data: ${line}`),
      '',
    ]);
    const expected = written.map(({ event, data }) => ({ event, data: data.join('\n') }));
    expect(collect(sse, ...split(utf8(fields.join(ending)), sizes))).toEqual(expected);
  });

  const members = fc.array(fc.jsonValue({ stringUnit: 'binary', maxDepth: 3 }));
  holds('JSON values', [members, fc.nat(2), pieceSizes], (written, indent, sizes) => {
    const text = JSON.stringify(written, null, indent);
    const expected = (JSON.parse(text) as unknown[]).flatMap((value, index) =>
      value instanceof Object ? [[value, [index]]] : [],
    );
    expect(collect(valuesAt(1), ...split(utf8(text), sizes))).toEqual([...expected, 'closed']);
  });

  holds(
    'frames',
    [fc.array(fc.record({ flags: fc.nat(255), payload: fc.uint8Array() })), pieceSizes],
    (written, sizes) => {
      const bytes = Buffer.concat(
        written.flatMap(({ flags, payload }) => [frameHeader(flags, payload.length), payload]),
      );
      expect(collect(frames, ...split(bytes, sizes))).toEqual(written);
    },
  );

  holds('gzip', [fc.uint8Array({ maxLength: 9000, size: 'max' }), fc.nat(9)], (bytes, level) => {
    expect(gunzip(gzipSync(bytes, { level }))?.join()).toBe(bytes.join());
  });

  holds('protobuf numbers', [fc.maxSafeInteger()], (value) => {
    const bytes = [8];
    let rest = BigInt.asUintN(64, BigInt(value));
    for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
    expect(decode(Uint8Array.of(...bytes, Number(rest)))?.number(1)).toBe(value);
  });
});

describe('damage throws nothing', () => {
  holds('gzip', [syntaxSoup, damage], (text, edits) => {
    expect(() => gunzip(damaged(gzipSync(text), edits))).not.toThrow();
  });

  function walk(message: Message | undefined): unknown[] {
    return [1, 2].flatMap((field) => [
      message?.number(field),
      message?.texts(field),
      message?.messages(field).map(walk),
    ]);
  }

  holds('protobuf', [damage], (edits) => {
    const nested = Buffer.from('0896011209080112050a03616263', 'hex');
    expect(() => walk(decode(damaged(nested, edits)))).not.toThrow();
  });
});
