import { toText } from './text';

const VARINT = 0;
const FIXED_64 = 1;
const DELIMITED = 2;
const FIXED_32 = 5;
const MAX_VARINT_BYTES = 10;

/** A protobuf message read without its schema. Undefined when its own fields are malformed or cut. */
export function decode(bytes: Uint8Array): Message | undefined {
  const cursor = new Cursor(bytes);
  while (cursor.next());
  return cursor.malformed ? undefined : new Message(bytes);
}

/** Each look walks the fields again, so nothing is indexed or copied. Of a repeated field, the last is the value. */
class Message {
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  has(field: number): boolean {
    const cursor = new Cursor(this.#bytes);
    while (cursor.next()) if (cursor.field === field) return true;
    return false;
  }

  /** A varint field: an integer, an enum, or a boolean as 0 or 1. */
  number(field: number): number | undefined {
    let value: number | undefined;
    const cursor = new Cursor(this.#bytes);
    while (cursor.next()) if (cursor.field === field && cursor.type === VARINT) value = cursor.value;
    return value;
  }

  text(field: number): string | undefined {
    const payload = this.#payloads(field).at(-1);
    return payload && toText(payload);
  }

  texts(field: number): string[] {
    return this.#payloads(field).map(toText);
  }

  message(field: number): Message | undefined {
    const payload = this.#payloads(field).at(-1);
    return payload && decode(payload);
  }

  /** Malformed ones are left out. */
  messages(field: number): Message[] {
    return this.#payloads(field).flatMap((payload) => decode(payload) ?? []);
  }

  #payloads(field: number): Uint8Array[] {
    const payloads: Uint8Array[] = [];
    const cursor = new Cursor(this.#bytes);
    while (cursor.next()) if (cursor.field === field && cursor.type === DELIMITED) payloads.push(cursor.payload());
    return payloads;
  }
}

export type { Message };

class Cursor {
  field = 0;
  type = 0;
  /** A varint's value, or a delimited field's length. */
  value = 0;
  malformed = false;
  #at = 0;
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  /** Steps over one field. False at the end, and at a malformed one. */
  next(): boolean {
    if (this.#at === this.#bytes.length) return false;
    const tag = this.#varint();
    this.field = Math.floor(tag / 8);
    this.type = tag % 8;
    const length = this.#payloadLength();
    this.#at += length;
    if (this.field < 1 || length < 0 || this.#at > this.#bytes.length) this.malformed = true;
    return !this.malformed;
  }

  payload(): Uint8Array {
    return this.#bytes.subarray(this.#at - this.value, this.#at);
  }

  /** Negative for a wire type that does not exist, or for the obsolete groups. */
  #payloadLength(): number {
    if (this.type === FIXED_64) return 8;
    if (this.type === FIXED_32) return 4;
    if (this.type !== VARINT && this.type !== DELIMITED) return -1;
    this.value = this.#varint();
    return this.type === DELIMITED ? this.value : 0;
  }

  #varint(): number {
    let value = 0;
    // A negative number is summed by its complement, which a double holds exactly.
    let complement = 0;
    for (let index = 0, weight = 1; index < MAX_VARINT_BYTES; index++, weight *= 128) {
      const byte = this.#bytes[this.#at++];
      if (byte === undefined) break;
      if (index === MAX_VARINT_BYTES - 1 && byte === 1) return -complement - 1;
      value += (byte & 0x7f) * weight;
      complement += (~byte & 0x7f) * weight;
      if (byte < 0x80) return value;
    }
    this.malformed = true;
    return 0;
  }
}
