import { BoundedMap } from '../shared/bounded';
import { dig, textAt } from '../shared/json';
import type { Patch } from '../shared/patches';
import { isFinished, type Message, mergeFields, mergePart } from './message';

const MAX_MESSAGES = 1024;
const MAX_DEPTH = 6;
/** Enough of the text so far to find a form's directive that a delta splits. */
const TAIL_LENGTH = 32;

export interface Entry {
  message: Message;
  size: number;
  /** The greatest size that it has had. A replay builds it up again from nothing. */
  maxSize: number;
  tail: string;
}

/** The messages of one turn, in order, and how far the turn has got. */
export class Transcript {
  readonly #entries = new BoundedMap<string, Entry>(MAX_MESSAGES, { isLive: decidesOutcome });
  #total = 0;
  #whole = true;
  #latest: Entry | undefined;

  /** The amount written so far. It grows with new work alone, however a replay cuts the deltas. */
  get size(): number {
    return this.#total;
  }

  /** The size, when the turn was seen from its start and so is the same in any tab. */
  get position(): number | undefined {
    return this.#whole ? this.#total : undefined;
  }

  get messages(): Message[] {
    return Array.from(this.#entries.values(), (entry) => entry.message);
  }

  has(messageId: string | undefined): boolean {
    return messageId !== undefined && this.#entries.has(messageId);
  }

  /** The turn's beginning was not seen. */
  joinedLate(): void {
    if (!this.#latest) this.#whole = false;
  }

  /** A whole message: a new one, or a known one again. */
  put(raw: unknown): Entry {
    const key = textAt(raw, 'id') ?? `#${this.#total}`;
    const entry = this.#entries.get(key) ?? { message: {}, size: 0, maxSize: 0, tail: '' };
    if (!this.#entries.has(key)) this.#entries.set(key, entry);
    mergeFields(entry.message, raw);
    this.#latest = entry;
    entry.size = 0;
    entry.tail = '';
    this.#grow(entry, 1 + sizeOf(dig(raw, 'content')));
    return entry;
  }

  /** What a delta edits when its stream began mid-message. Only the assistant's messages are streamed. */
  current(): Entry {
    this.joinedLate();
    return this.#latest ?? this.put({ author: { role: 'assistant' } });
  }

  patch(entry: Entry, { path, op, value }: Patch): void {
    if (path.startsWith('/message/content/')) {
      this.#write(entry, value);
      this.#grow(entry, op === 'append' || op === 'add' ? sizeOf(value) : 1);
      return;
    }
    if (!isFinished(entry.message)) this.#grow(entry, 1);
    const steps = path.split('/', MAX_DEPTH + 2).slice(2);
    mergeFields(
      entry.message,
      steps.reduceRight<unknown>((inner, step) => ({ [step]: inner }), value),
    );
    if (isFinished(entry.message)) entry.tail = '';
  }

  #write(entry: Entry, value: unknown): void {
    if (typeof value !== 'string') {
      for (const part of [value].flat()) mergePart(entry.message, part);
      return;
    }
    const text = entry.tail + value;
    mergePart(entry.message, text);
    entry.tail = text.slice(-TAIL_LENGTH);
  }

  #grow(entry: Entry, amount: number): void {
    entry.size += amount;
    this.#total += Math.max(0, entry.size - entry.maxSize);
    entry.maxSize = Math.max(entry.maxSize, entry.size);
  }
}

/** A very long turn forgets its oldest steps, but not these. */
function decidesOutcome({ message }: Entry): boolean {
  return Boolean(message.isToolLimit || message.research || message.ask);
}

function sizeOf(value: unknown, depth = MAX_DEPTH): number {
  if (typeof value === 'string') return value.length;
  if (depth === 0 || typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce<number>((sum, member) => sum + sizeOf(member, depth - 1), 0);
}
