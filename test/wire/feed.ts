import type { Sink } from '../../lib/wire/sink';

export type Framer<Item> = (onItem: (item: Item) => void) => Sink;

export const utf8 = (text: string) => new TextEncoder().encode(text);

/** What a framer gives for these chunks and the end. */
export function collect<Item>(framer: Framer<Item>, ...chunks: (string | Uint8Array)[]): Item[] {
  const items: Item[] = [];
  const sink = framer((item) => items.push(item));
  for (const chunk of chunks) sink.push(chunk);
  sink.end();
  return items;
}

/** Cuts a body into pieces of these sizes, used in turn. */
export function split<Body extends string | Uint8Array>(body: Body, sizes: number[]): Body[] {
  const pieces: Body[] = [];
  for (let at = 0; at < body.length; ) {
    const size = sizes[pieces.length % sizes.length] ?? body.length;
    pieces.push(body.slice(at, at + size) as Body);
    at += size;
  }
  return pieces;
}

export function frameHeader(flags: number, length: number): Uint8Array {
  const header = Buffer.from([flags, 0, 0, 0, 0]);
  header.writeUInt32BE(length, 1);
  return header;
}
