/**
 * The page chooses between two encodings of the channel's messages: base64 protobuf, and JSON arrays that hold field N
 * at index N - 1. Protobuf is turned into such arrays here, so that one reader serves both.
 */
import { parseJson } from '../../wire/json';
import { decode, type Message } from '../../wire/protobuf';

/** Protobuf does not say what its bytes are, so only the fields named here are decoded. `[…]` is a repeated message. */
export interface Schema {
  [field: number]: 'text' | 'number' | Schema | [Schema];
}

const REQUEST: Schema = { 1: { 1: 'text' }, 3: { 1: 'text' }, 46: 'number', 60: 'text', 72: { 1: 'text' } };

const CANDIDATE: Schema = {
  2: { 1: 'text' },
  9: { 1: 'number' },
  13: { 56: {}, 60: {}, 70: 'number' },
  23: { 1: 'text' },
  31: [{ 4: 'text', 5: 'text' }],
  // The thoughts, of which only the size is used.
  38: 'text',
};

const PAYLOAD: Schema = {
  2: { 1: 'text', 2: 'text' },
  5: [CANDIDATE],
  7: { 2: { 1: 'text' }, 6: {}, 13: { 5: { 1: 'number' } } },
  11: { 1: 'text' },
  26: 'text',
  32: 'number',
  47: 'number',
};

/** Setup and input. */
export const FROM_PAGE: Schema = { 1: { 1: { 4: 'text' }, 8: { 5: { 1: REQUEST } } }, 2: {} };
/** Setup accepted, an update, and the end of output. */
export const FROM_SERVER: Schema = { 1: {}, 2: { 7: { 1: [{ 1: 'number', 4: { 4: PAYLOAD } }] } }, 4: {} };

/** A message in either encoding, as nested arrays. Undefined when it is malformed. */
export function parseMessage(data: unknown, schema: Schema): unknown {
  if (typeof data !== 'string') return data;
  if (data.startsWith('[')) return parseJson(data);
  const bytes = fromBase64(data);
  return toArrays(bytes && decode(bytes), schema);
}

function toArrays(message: Message | undefined, schema: Schema): unknown[] | undefined {
  if (!message) return undefined;
  const values: unknown[] = [];
  for (const [key, type] of Object.entries<Schema[number]>({ ...schema })) {
    const value = readField(message, Number(key), type);
    if (value !== undefined) values[Number(key) - 1] = value;
  }
  return values;
}

function readField(message: Message, field: number, type: Schema[number]): unknown {
  if (type === 'text') return message.texts(field)[0];
  if (type === 'number') return message.number(field);
  if (Array.isArray(type)) return message.messages(field).map((member) => toArrays(member, type[0]));
  return toArrays(message.message(field), type);
}

function fromBase64(text: string): Uint8Array | undefined {
  try {
    const binary = atob(text.replaceAll('-', '+').replaceAll('_', '/'));
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
    return bytes;
  } catch {
    return undefined;
  }
}
