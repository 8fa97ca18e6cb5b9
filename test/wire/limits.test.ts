import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { frames } from '../../lib/wire/frames';
import { gunzip } from '../../lib/wire/gzip';
import { jsonValues } from '../../lib/wire/json-values';
import { LIMITS, LimitError } from '../../lib/wire/limits';
import { lines } from '../../lib/wire/lines';
import { sse } from '../../lib/wire/sse';
import { textBody } from '../../lib/wire/whole';
import { collect, type Framer, frameHeader, split } from './feed';

const MEGABYTE = 1_000_000;
const values: Framer<unknown> = (onValue) => jsonValues(0, onValue);
const filler = (length: number) => 'x'.repeat(length);

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

function heapUsed(): number {
  collectGarbage();
  return process.memoryUsage().heapUsed;
}

test.each<[string, Framer<unknown>, number, (size: number) => string]>([
  ['a line', lines, LIMITS.line, (size) => `${filler(size)}\n`],
  ['an event', sse, LIMITS.line, (size) => `data:${filler(size - 100)}\ndata:${filler(99)}\n\n`],
  ['a body', textBody, LIMITS.body, filler],
  ['a JSON value', values, LIMITS.body, (size) => `["${filler(size - 4)}"]`],
  ['nesting', values, LIMITS.nesting, (size) => '['.repeat(size) + ']'.repeat(size)],
])('%s may reach its limit but not pass it, whole or in pieces', (_, framer, limit, ofSize) => {
  for (const sizes of [[], [65_536]]) {
    expect(collect(framer, ...split(ofSize(limit), sizes)).length).toBe(1);
    expect(() => collect(framer, ...split(ofSize(limit + 1), sizes))).toThrow(LimitError);
  }
});

test('a frame over the limit is refused by its header', () => {
  expect(collect(frames, frameHeader(0, LIMITS.frame), new Uint8Array(LIMITS.frame)).length).toBe(1);
  expect(() => collect(frames, frameHeader(0, LIMITS.frame + 1))).toThrow(LimitError);
});

test('gzip may inflate to the limit but not past it, whatever size it states', () => {
  expect(gunzip(gzipSync(new Uint8Array(LIMITS.inflated)))?.length).toBe(LIMITS.inflated);
  const bomb = gzipSync(new Uint8Array(LIMITS.inflated + 1));
  bomb.writeUInt32LE(10, bomb.length - 4);
  expect(() => gunzip(bomb)).toThrow(LimitError);
});

test('a stream has no limit of its own', () => {
  const event = `data: ${filler(600_000)}\n\n`;
  expect(collect(sse, ...Array(100).fill(event)).length).toBe(100);
});

test.each<[string, Framer<unknown>]>([
  ['lines', lines],
  ['events', sse],
  ['a body', textBody],
  ['JSON values', values],
])('a 200 MB line with no end holds no memory in %s', (_, framer) => {
  const sink = framer(() => expect.unreachable());
  const chunk = new Uint8Array(MEGABYTE / 10).fill(120);
  const before = heapUsed();
  let refused = 0;
  sink.push('["');
  for (let sent = 0; sent < 200 * MEGABYTE; sent += chunk.length) {
    try {
      sink.push(chunk);
    } catch {
      refused += chunk.length;
    }
  }
  expect(refused).toBeGreaterThan(200 * MEGABYTE - LIMITS.body - 1);
  expect(heapUsed() - before).toBeLessThan(2 * MEGABYTE);
  expect(() => sink.end()).toThrow(LimitError);
});

test('a line that comes by the character costs about its own size', () => {
  const sink = lines((line) => expect(line.length).toBe(2 * MEGABYTE));
  const before = heapUsed();
  for (let sent = 0; sent < 2 * MEGABYTE; sent++) sink.push('x');
  expect(heapUsed() - before).toBeLessThan(4 * MEGABYTE);
  sink.end();
});
