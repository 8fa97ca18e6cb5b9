import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { frames } from '../../lib/wire/frames';
import { gunzip, gunzipIfNeeded } from '../../lib/wire/gzip';
import { decode } from '../../lib/wire/protobuf';
import { collect, frameHeader, utf8 } from './feed';

const hex = (digits: string) => Buffer.from(digits.replaceAll(' ', ''), 'hex');

describe('frames', () => {
  test('an empty frame is given at once, and a cut one never', () => {
    expect(collect(frames, frameHeader(2, 0))).toEqual([{ flags: 2, payload: new Uint8Array() }]);
    expect(collect(frames, frameHeader(0, 3), 'ab')).toEqual([]);
  });

  test('a payload outlives the chunk that it came in', () => {
    const chunk = Buffer.concat([frameHeader(1, 2), utf8('ab')]);
    const given = collect(frames, chunk);
    chunk.fill(0);
    expect(given).toEqual([{ flags: 1, payload: utf8('ab') }]);
  });
});

describe('gzip', () => {
  const plain = utf8('some text, '.repeat(20));
  const zipped = gzipSync(plain);

  test('a cut at any point is malformed', () => {
    for (let length = 0; length < zipped.length; length++) expect(gunzip(zipped.subarray(0, length))).toBeUndefined();
  });

  test.each([100, 300_000])('%i bytes are read only under their true size, and as one member', (size) => {
    const stored = gzipSync(new Uint8Array(size), { level: 0 });
    expect(gunzip(stored)?.length).toBe(size);
    for (const stated of [size - 1, size + 1, 2 ** 32 - 1]) {
      stored.writeUInt32LE(stated, stored.length - 4);
      expect(gunzip(stored)).toBeUndefined();
    }
    expect(gunzip(Buffer.concat([gzipSync(''), gzipSync(new Uint8Array(size), { level: 0 })]))).toBeUndefined();
  });

  test('a header that goes on and on is given up', () => {
    const named = (length: number) =>
      Buffer.concat([hex('1f8b0808 00000000 0003'), Buffer.alloc(length, 'a'), hex('00'), zipped.subarray(10)]);
    expect([gunzip(named(10_000)), gunzip(named(1_000_000))]).toEqual([plain, undefined]);
  });

  test('gunzipIfNeeded inflates gzip, and leaves the rest', () => {
    const cut = zipped.subarray(0, -5);
    expect([zipped, plain, cut].map(gunzipIfNeeded)).toEqual([plain, plain, cut]);
  });
});

describe('protobuf', () => {
  test('numbers: long, negative, repeated and absent', () => {
    const message = decode(hex('08 96 01  10 fe ff ff ff ff ff ff ff ff 01  18 01 18 00  a0 06 80 80 80 80 80 20'));
    expect([1, 2, 3, 100, 4].map((field) => message?.number(field))).toEqual([150, -2, 0, 2 ** 40, undefined]);
  });

  test('texts and messages, with fixed-width fields stepped over', () => {
    const message = decode(hex('0a 01 61  2d 00000000  0a 02 c3a9  31 0000000000000000  12 02 0807  12 01 08  1a 00'));
    expect([message?.text(1), message?.texts(1), message?.text(3)]).toEqual(['é', ['a', 'é'], '']);
    expect(message?.messages(2).map((inner) => inner.number(1))).toEqual([7]);
    expect([3, 4, 5, 6].map((field) => message?.has(field))).toEqual([true, false, true, true]);
    expect(message?.message(3)?.has(1)).toBe(false);
  });

  test('a field of another type reads as absent', () => {
    const message = decode(hex('08 01  12 01 61'));
    expect([message?.text(1), message?.message(1), message?.number(2)]).toEqual([undefined, undefined, undefined]);
  });

  test.each([
    ['a cut varint', '08 80'],
    ['a cut payload', '0a 02 61'],
    ['a cut fixed-width field', '0d 00'],
    ['field zero', '00 00'],
    ['a group', '0b'],
    ['an endless varint', '08 ff ff ff ff ff ff ff ff ff ff 01'],
    ['a negative length', '0a ff ff ff ff ff ff ff ff ff 01'],
  ])('%s is malformed', (_, digits) => {
    expect(decode(hex(digits))).toBeUndefined();
  });
});
