import { appendFileSync, mkdirSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { statOf } from '../../../companion/watch/stat';
import { MAX_RECORD_BYTES, readHeader, Tail } from '../../../companion/watch/tail';
import { temporaryFolder } from './folder';
import { jsonLines } from './rig';

class Records {
  all = [];
  knowsTurn = false;

  read(record) {
    if (record !== undefined) this.all.push(record);
    this.knowsTurn ||= record === 'start';
    return record !== undefined;
  }
}

function follow(text: string) {
  const file = join(temporaryFolder(), 'log.jsonl');
  writeFileSync(file, text);
  const tail = new Tail(file, () => new Records());
  const read = () => {
    tail.update(statOf(file));
    return tail.reader.all;
  };
  return { file, tail, read };
}

it('reads each record once, however its bytes arrive', () => {
  const { file, read } = follow('');
  for (const byte of Buffer.from('\ufeff"가"\r\n\n"b"\n')) {
    appendFileSync(file, Buffer.of(byte));
    read();
  }
  expect(read()).toEqual(['가', 'b']);
});

it('reads only the end of a long file, back to where the turn starts', () => {
  const filler = Array(1000).fill('x'.repeat(100));
  const { file, read } = follow('');
  truncateSync(file, 2 ** 30);
  appendFileSync(file, `\n${jsonLines('old', ...filler, ...filler, 'start', ...filler)}`);
  expect(read()).toContain('start');
  expect(read()).not.toContain('old');
});

it('reads a record that spans chunks, and skips one that is too long', () => {
  const long = 'y'.repeat(300_000);
  const { file, tail, read } = follow(jsonLines('start', long));
  expect(read()).toEqual(['start', long]);
  for (const part of ['"', 'x'.repeat(MAX_RECORD_BYTES / 2), 'x'.repeat(MAX_RECORD_BYTES / 2), '"\n']) {
    appendFileSync(file, part);
    read();
    expect(tail.endsBadly).toBe(true);
  }
  appendFileSync(file, jsonLines('next'));
  expect(read()).toEqual(['start', long, 'next']);
  expect(tail.endsBadly).toBe(false);
});

it.each([
  ['shorter', ['b']],
  ['longer', ['other', 'records', 'altogether']],
])('starts again when the file is rewritten %s', (_name, records) => {
  const { file, read } = follow(jsonLines('start', 'a'));
  read();
  writeFileSync(file, jsonLines(...records));
  expect(read()).toEqual(records);
});

it('forgets a file that is deleted, and cannot read a folder in its place', () => {
  const { file, tail, read } = follow(jsonLines('start'));
  read();
  rmSync(file);
  expect(read()).toEqual([]);
  expect(tail.endsBadly).toBe(false);
  mkdirSync(file);
  tail.update(statSync(file));
  expect(tail.endsBadly).toBe(true);
});

it('reads a header once it is whole', () => {
  const { file } = follow(`"${'h'.repeat(100_000)}`);
  expect(readHeader(file)).toBeUndefined();
  appendFileSync(file, '"\n"rest"\n');
  expect(readHeader(file)).toHaveLength(100_000);
});
