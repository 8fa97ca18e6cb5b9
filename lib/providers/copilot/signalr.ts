import { parseJson } from '../../wire/json';
import { toText } from '../../wire/text';
import { dig } from '../shared/json';

export const RECORD = { invocation: 1, item: 2, completion: 3, streamInvocation: 4, ping: 6, close: 7 } as const;

const SEPARATOR = '\u001e';

/** A socket message holds any number of whole records. */
export function eachRecord(onRecord: (record: unknown) => void): (data: string | Uint8Array) => void {
  return (data) => {
    for (const text of toText(data).split(SEPARATOR)) if (text) onRecord(parseJson(text));
  };
}

/** The hub itself gave up, on a call or on the connection. */
export function isHubError(record: unknown): boolean {
  const type = dig(record, 'type');
  return (type === RECORD.completion || type === RECORD.close) && Boolean(dig(record, 'error'));
}

/** Pings, closes and the reply to the handshake, which is an empty object. */
export function isControlRecord(record: unknown): boolean {
  const type = dig(record, 'type');
  return type === RECORD.ping || type === RECORD.completion || type === RECORD.close || (!type && record !== undefined);
}
