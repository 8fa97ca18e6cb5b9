/** Follows a JSON Lines file from near its end. */
import { closeSync, openSync, readSync, type Stats } from 'node:fs';
import type { LogReader } from '../../lib/providers/shared/agent/system';
import { parseJson } from '../../lib/wire/json';
import { orUndefined, versionOf } from './stat';

const KB = 1024;
/** How far back to start, tried in order until the reader can name the newest turn. */
const WINDOWS = [32 * KB, 256 * KB, 2048 * KB, 8192 * KB] as const;
export const MAX_RECORD_BYTES = 8192 * KB;
const MAX_HEADER_BYTES = 512 * KB;
/** This much of what was last read is compared, to notice a file that was rewritten in place. */
const CHECKED_BYTES = 64;
const NEWLINE = 0x0a;

const chunk = Buffer.allocUnsafe(64 * KB);

function withFile<Value>(file: string, read: (descriptor: number) => Value): Value {
  const descriptor = openSync(file, 'r');
  try {
    return read(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function bytesAt(descriptor: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
}

const decoder = new TextDecoder();

/** Undefined until the first line is whole. */
export function readHeader(file: string): unknown {
  return orUndefined(() =>
    withFile(file, (descriptor) => {
      for (const length of [32 * KB, MAX_HEADER_BYTES]) {
        const bytes = bytesAt(descriptor, 0, length);
        const end = bytes.indexOf(NEWLINE);
        if (end !== -1) return parseJson(decoder.decode(bytes.subarray(0, end)));
      }
      return undefined;
    }),
  );
}

export class Tail<Reader extends LogReader> {
  reader: Reader;
  readonly #file: string;
  readonly #createReader: () => Reader;
  #version = versionOf(undefined);
  #inode: number | undefined;
  /** Where the line that is not yet whole begins, and how far it has been searched for its end. */
  #lineStart = 0;
  #position = 0;
  /** The line under way began before the part that is read. */
  #isMidLine = false;
  #lastBytes: Buffer = Buffer.alloc(0);
  #wasLastLineRead = true;
  #writtenAt = 0;

  constructor(file: string, createReader: () => Reader) {
    this.#file = file;
    this.#createReader = createReader;
    this.reader = createReader();
  }

  /** The file ends in a line that is torn, too long or not understood. */
  get endsBadly(): boolean {
    return !this.#wasLastLineRead || this.#position > this.#lineStart;
  }

  update(stats: Stats | undefined): void {
    if (versionOf(stats) === this.#version) return;
    if (!stats) {
      this.#restart(0);
    } else if (!stats.isFile() || !orUndefined(() => withFile(this.#file, (file) => this.#catchUp(file, stats)))) {
      this.#restart(0);
      this.#wasLastLineRead = false;
      return;
    }
    this.#version = versionOf(stats);
  }

  #catchUp(descriptor: number, { size, ino, mtimeMs }: Stats): true {
    this.#writtenAt = Math.floor(mtimeMs);
    const isAppended =
      ino === this.#inode &&
      size >= this.#position &&
      size - this.#position <= MAX_RECORD_BYTES &&
      this.#bytesBeforePosition(descriptor).equals(this.#lastBytes);
    if (isAppended) {
      this.#readUpTo(descriptor, size);
    } else {
      for (const window of WINDOWS) {
        this.#restart(Math.max(0, size - window));
        this.#readUpTo(descriptor, size);
        if (this.reader.knowsTurn || window >= size) break;
      }
    }
    this.#inode = ino;
    this.#lastBytes = this.#bytesBeforePosition(descriptor);
    return true;
  }

  #bytesBeforePosition(descriptor: number): Buffer {
    const length = Math.min(CHECKED_BYTES, this.#position);
    return bytesAt(descriptor, this.#position - length, length);
  }

  #restart(position: number): void {
    this.reader = this.#createReader();
    this.#version = versionOf(undefined);
    this.#inode = undefined;
    this.#lineStart = position;
    this.#position = position;
    this.#isMidLine = position > 0;
    this.#wasLastLineRead = true;
  }

  #readUpTo(descriptor: number, size: number): void {
    while (this.#position < size) {
      const start = this.#position;
      const bytes = chunk.subarray(0, readSync(descriptor, chunk, 0, Math.min(chunk.length, size - start), start));
      if (bytes.length === 0) return;
      for (let end = bytes.indexOf(NEWLINE); end !== -1; end = bytes.indexOf(NEWLINE, end + 1)) {
        const length = start + end - this.#lineStart;
        if (this.#isMidLine || length > MAX_RECORD_BYTES) this.#wasLastLineRead = false;
        else if (length <= end) this.#readLine(bytes.subarray(end - length, end));
        else this.#readLine(bytesAt(descriptor, this.#lineStart, length));
        this.#isMidLine = false;
        this.#lineStart = start + end + 1;
      }
      this.#position = start + bytes.length;
    }
  }

  #readLine(bytes: Buffer): void {
    const line = decoder.decode(bytes);
    if (line.trim() !== '') this.#wasLastLineRead = this.reader.read(parseJson(line), this.#writtenAt);
  }
}
