/** The channel's traffic, written once as field numbers and then put into either encoding. */
import { type Ending, type HttpStep, SECRET } from '../../support/scenario';
import { CHAT } from './wire';

/** A list is a repeated field. */
export type Fields = { [field: number]: string | number | Fields | Fields[] };

function varint(value: number): number[] {
  return value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)];
}

function toProtobuf(fields: Fields): number[] {
  return Object.entries(fields).flatMap(([field, values]) =>
    [values].flat().flatMap((value) => {
      if (typeof value === 'number') return [...varint(Number(field) * 8), ...varint(value)];
      const bytes = typeof value === 'string' ? [...Buffer.from(value)] : toProtobuf(value);
      return [...varint(Number(field) * 8 + 2), ...varint(bytes.length), ...bytes];
    }),
  );
}

export function toArrays(value: Fields[number]): unknown {
  if (typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map(toArrays);
  return Object.assign(
    [],
    Object.fromEntries(Object.entries(value).map(([field, each]) => [Number(field) - 1, toArrays(each)])),
  );
}

export const ids = (turn = 'r_1'): Fields => ({ 2: { 1: `c_${CHAT}`, 2: turn } });
export const says = (phase: number, text = SECRET, extras: Fields = {}): Fields => ({
  ...ids(),
  5: [{ 1: 'rc_1', 2: { 1: text }, 9: { 1: phase }, ...extras }],
});
export const activity = (fields: Fields): Fields => ({ ...ids(), 7: fields });
export const task = (state: number) => activity({ 13: { 5: { 1: state, 2: `c_${CHAT}` } } });
export const token = (text = SECRET): Fields => ({ ...ids(), 26: text });

export const setup = (request: Fields = {}): Fields => ({
  1: { 1: { 4: 'request-1' }, 8: { 5: { 1: { 1: { 1: '' }, ...request } } } },
});
export const INPUT: Fields = { 2: { 1: 1, 9: { 1: SECRET } } };
export const END: Fields = { 4: {} };
export const ACCEPTED: Fields = { 1: {} };
export const update = (payload: Fields, flag = 0): Fields => ({ 2: { 7: { 1: [{ 1: flag, 4: { 4: payload } }] } } });
export const final = (payload: Fields) => update(payload, 1);
export const error = (status: unknown) => ({ __sm__: { status: [[status]] } });
export const errorCode = (code: number) => error([8, SECRET, [['type.googleapis.com/BardErrorInfo', [code]]]]);

export const ENCODINGS = ['protobuf', 'JSON'] as const;

export function channel(encoding: (typeof ENCODINGS)[number], session = 'session-1') {
  const url = `https://geminiweb-pa.clients6.google.com/v1/processSession?VER=8&SID=${session}`;
  const encode = (message: Fields) =>
    encoding === 'JSON' ? toArrays(message) : Buffer.from(toProtobuf(message)).toString('base64url');

  /** Items numbered from `firstId`: a message, a word such as `noop`, or an error. */
  const items = (firstId: number, ...contents: (string | object)[]) =>
    contents
      .map((each, index) => {
        const content = typeof each === 'string' ? [each] : '__sm__' in each ? each : [encode(each as Fields)];
        const json = JSON.stringify([[firstId + index, content]]);
        return `${json.length}\n${json}`;
      })
      .join('');

  function post(offset: number, messages: Fields[], status = 200): HttpStep {
    const form = new URLSearchParams({ count: `${messages.length}`, ofs: `${offset}` });
    for (const [index, data] of messages.map(encode).entries()) {
      form.set(`req${index}___data__`, typeof data === 'string' ? data : JSON.stringify(data));
    }
    return {
      http: { via: 'xhr', method: 'POST', url: `${url}&RID=${4100 + offset}`, body: `${form}` },
      response: { status, contentType: 'text/plain', body: '8\n[1,2,7]\n' },
      ending: 'close',
    };
  }

  const poll = (body = '', ending: Ending = 'hold', status = 200): HttpStep => ({
    http: { via: 'xhr', method: 'GET', url: `${url}&RID=rpc&TYPE=xmlhttp` },
    response: { status, contentType: 'text/plain', body },
    ending,
    name: session,
  });

  return { items, post, poll, send: post(0, [setup(), INPUT]) };
}
