import { parseJson } from './json';
import { enforce } from './limits';
import type { Sink } from './sink';
import { textSink } from './text';
import { TextBuffer } from './text-buffer';

type OnValue = (value: unknown, path: number[]) => void;

/**
 * Each array or object that opens at `depth` in JSON that is still arriving, with its index in each enclosing bracket.
 * Depth 0 is top-level values, back to back. An empty slot, as in `[,1]`, reads as null, and a malformed value as
 * undefined. `onClosed` follows each outermost closing bracket.
 */
export function jsonValues(depth: number, onValue: OnValue, onClosed?: () => void): Sink {
  const scanner = new Scanner(depth, onValue, onClosed);
  return textSink(
    (text) => scanner.scan(text),
    () => {},
  );
}

class Scanner {
  readonly #value = new TextBuffer('body');
  readonly #stringStop = /["\\]/g;
  /** For each open bracket, the index of its current member. */
  readonly #path: number[] = [];
  #inString = false;
  #escaped = false;
  /** The last character outside a string that was not white space. */
  #previous = '';
  /** Where the part of the current chunk starts that is not in `value` yet. */
  #from = 0;
  readonly #depth: number;
  readonly #onValue: OnValue;
  readonly #onClosed: (() => void) | undefined;

  constructor(depth: number, onValue: OnValue, onClosed?: () => void) {
    this.#depth = depth;
    this.#onValue = onValue;
    this.#onClosed = onClosed;
  }

  scan(text: string): void {
    this.#from = 0;
    let at = 0;
    while (at < text.length) {
      if (this.#inString) at = this.#skipString(text, at);
      else this.#readStructure(text, at++);
    }
    if (this.#inValue()) this.#value.add(text.slice(this.#from));
  }

  #inValue(): boolean {
    return this.#path.length > this.#depth;
  }

  #skipString(text: string, at: number): number {
    if (this.#escaped) {
      this.#escaped = false;
      return at + 1;
    }
    this.#stringStop.lastIndex = at;
    if (!this.#stringStop.test(text)) return text.length;
    const next = this.#stringStop.lastIndex;
    if (text[next - 1] === '"') this.#inString = false;
    else this.#escaped = true;
    return next;
  }

  #readStructure(text: string, at: number): void {
    const char = text.charAt(at);
    if (char <= ' ') return;
    if (char === '[' || char === '{') this.#open(at);
    // Outside every bracket there are only prefixes and separators.
    else if (this.#path.length === 0) return;
    else if (char === '"') this.#inString = true;
    else if (char === ',') this.#nextMember(text, at);
    else if (char === ']' || char === '}') this.#close(text, at);
    this.#previous = char;
  }

  #open(at: number): void {
    if (this.#path.length === this.#depth) this.#from = at;
    enforce('nesting', this.#path.push(0));
  }

  #nextMember(text: string, at: number): void {
    if (this.#previous === ',' || this.#previous === '[') this.#fillSlot(text, at);
    this.#path.push((this.#path.pop() ?? 0) + 1);
  }

  #close(text: string, at: number): void {
    if (this.#previous === ',') this.#fillSlot(text, at);
    this.#path.pop();
    if (this.#path.length === this.#depth) {
      this.#onValue(parseJson(this.#value.take(text.slice(this.#from, at + 1))), [...this.#path]);
    }
    if (this.#path.length === 0) this.#onClosed?.();
  }

  #fillSlot(text: string, at: number): void {
    if (!this.#inValue()) return;
    this.#value.add(`${text.slice(this.#from, at)}null`);
    this.#from = at;
  }
}
