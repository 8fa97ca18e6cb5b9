/** Google's RPC envelope: JSON strings inside positional arrays, one line of records after each length line. */
import { parseJson } from '../../wire/json';
import { lines } from '../../wire/lines';
import type { Sink } from '../../wire/sink';
import { dig, isObject, textAt } from '../shared/json';
import type { Exchange } from '../types';

/** The value at a path of indexes. A sparse array ends in an object, whose key N stands for index N - 1. */
export function slot(value: unknown, ...path: number[]): unknown {
  let found = value;
  for (const index of path) {
    if (!Array.isArray(found)) return undefined;
    const tail: unknown = found.at(-1);
    found = isObject(tail) && index >= found.length - 1 ? tail[index + 1] : found[index];
  }
  return found ?? undefined;
}

export function textSlot(value: unknown, ...path: number[]): string | undefined {
  return textAt(slot(value, ...path));
}

/** The address bar shows a chat's id without the prefix that it has on the wire. */
export function threadIdOf(chatId: unknown): string | undefined {
  return /^c_(\w+)$/.exec(textAt(chatId) ?? '')?.[1];
}

export function formRequestOf(exchange: Exchange): unknown {
  return parseJson(new URLSearchParams(exchange.body.text()).get('f.req') ?? undefined);
}

export function payloadOf(record: unknown): unknown {
  return dig(record, 0) === 'wrb.fr' ? parseJson(textAt(record, 2)) : undefined;
}

/** A line that is not valid JSON arrives as one undefined record. */
export function records(onRecord: (record: unknown) => void): Sink {
  return lines((line) => {
    if (!line.startsWith('[')) return;
    const parsed = parseJson(line);
    for (const record of Array.isArray(parsed) ? parsed : [undefined]) onRecord(record);
  });
}
