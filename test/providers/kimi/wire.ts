import { type Ending, type HttpStep, SECRET } from '../../support/scenario';
import { answered, more, post } from '../../support/story';

export const CHAT = '1a000000-0000-8000-8000-000000000001';
export const PAGE = `https://www.kimi.com/chat/${CHAT}`;
const SERVICE = '/apiv2/kimi.gateway.chat.v1.ChatService';
const CONNECT = 'application/connect+json';

export function frame(payload: object, flags = 0): Uint8Array {
  const json = Buffer.from(JSON.stringify(payload));
  const header = Buffer.from([flags, 0, 0, 0, 0]);
  header.writeUInt32BE(json.length, 1);
  return joined([header, json]);
}

const joined = (parts: Uint8Array[]) => new Uint8Array(Buffer.concat(parts));

export function stream(method: string, request: object, frames: Uint8Array[], ending: Ending = 'hold'): HttpStep {
  return {
    http: { method: 'POST', url: `${SERVICE}/${method}`, headers: { 'content-type': CONNECT }, body: frame(request) },
    response: { contentType: CONNECT, body: joined(frames) },
    ending,
  };
}

export const next = (frames: Uint8Array[], ending: Ending = 'hold') => more(joined(frames), ending);
export const unary = (method: string, request: object, response: object) =>
  answered(post(`${SERVICE}/${method}`, { chat_id: CHAT, ...request }), response);

export const message = (id: string, status: string, role?: string) =>
  frame({ op: 'set', message: { id, role, status: `MESSAGE_STATUS_${status}` } });
export const block = (eventOffset: number, id: string, content: object) =>
  frame({ op: 'set', eventOffset, block: { id, ...content } });
export const text = (eventOffset: number) => block(eventOffset, 'text', { text: { content: `${SECRET} 茶` } });
export const trailer = [frame({ done: {} }), frame({}, 2)];
export const preamble = [
  message(CHAT, 'COMPLETED', 'system'),
  message('u1', 'COMPLETED', 'user'),
  message('a1', 'GENERATING', 'assistant'),
];

export const prompt = { chat_id: CHAT, message: { blocks: [{ text: { content: SECRET } }] } };
export const reply = { chat_id: CHAT, message_id: 'a1' };
export const begun = stream('Chat', prompt, [...preamble, text(5)]);
export const endsAs = (status: string, id = 'a1') => next([message(id, status), ...trailer], 'close');
export const refused = (code: string, value: string) =>
  stream('Chat', prompt, [frame({ error: { code, message: SECRET, details: [{ value }] } }, 2)], 'close');

export const history = (status: string, blocks: object[] = []) =>
  unary(
    'ListMessages',
    {},
    {
      messages: [
        { id: 'a1', parentId: 'u1', role: 'assistant', status: `MESSAGE_STATUS_${status}`, blocks },
        { id: 'u1', parentId: CHAT, role: 'user', status: 'MESSAGE_STATUS_COMPLETED' },
      ],
    },
  );
export const chatStatus = (status: string) => unary('GetChat', {}, { chat: { id: CHAT, name: 'Tide tables', status } });
