import { type HttpStep, SECRET, type SocketStep, type Step } from '../../support/scenario';
import { answered, get, post } from '../../support/story';

export const CHAT = '0e000000-0000-4000-8000-000000000001';
export const ORIGIN = 'https://selfhosted.test';
export const PAGE = `${ORIGIN}/c/${CHAT}`;

/** The token travels wherever a real one may: in the address, the headers and the frames. */
const QUERY = `?EIO=4&token=${SECRET}`;
const signed = (http: HttpStep['http']) => ({
  ...http,
  headers: { ...http.headers, authorization: `Bearer ${SECRET}` },
});
export const signedPost = (url: string, body: object) => signed(post(url, body));

export function socket(dir: 'in' | 'out', packets: string[], prefix = ''): SocketStep {
  const url = `wss://selfhosted.test${prefix}/ws/socket.io/${QUERY}&transport=websocket`;
  return { socket: { url, frames: packets.map((data) => ({ dir, data })) } };
}
export const hear = (...packets: string[]) => socket('in', packets);
export const LOGIN = [`40{"token":"${SECRET}"}`, `421["user-join",{"auth":{"token":"${SECRET}"}}]`];
export const connect = socket('out', LOGIN);

const POLL = `/ws/socket.io/${QUERY}&transport=polling`;
export const poll = (...packets: string[]): Step => ({
  http: get(POLL, 'xhr'),
  response: { contentType: 'text/plain', body: packets.join('\x1e') },
  ending: 'close',
});
export const pollSend = (...packets: string[]): Step => ({
  http: { via: 'xhr', method: 'POST', url: POLL, body: packets.join('\x1e') },
  response: { contentType: 'text/plain', body: 'ok' },
  ending: 'close',
});

export function event(type: string, data: unknown, { reply = 'a1', chat = CHAT, ack = '', marks = {} } = {}): string {
  return `42${ack}${JSON.stringify(['events', { chat_id: chat, message_id: reply, ...marks, data: { type, data } }])}`;
}
export const active = (isActive: boolean) => event('chat:active', { active: isActive });
export const text = event('chat:completion', { content: SECRET });
export const done = event('chat:completion', { done: true, content: SECRET });
export const cancel = event('chat:tasks:cancel', undefined);
export const pendingCall = (name: string) => ({
  output: [{ type: 'function_call', call_id: 'call-1', name, status: 'pending', arguments: SECRET }],
});

export const prompt = (fields: object = {}, prefix = '') =>
  signedPost(`${prefix}/api/chat/completions`, {
    chat_id: CHAT,
    id: 'a1',
    session_id: SECRET,
    user_message: { content: SECRET },
    ...fields,
  });
export const accepted = { status: true, task_ids: ['t1'], chat_id: CHAT };
export const send = (fields: object = {}) => answered(prompt(fields), accepted);
export const begun = [connect, send(), hear(active(true), text)];
export const pastHold: Step = { wait: 1700 };

export const history = (reply: object) =>
  answered(signed(get(`/api/v1/chats/${CHAT}`)), {
    title: 'Tide tables',
    chat: { history: { currentId: 'a1', messages: { a1: { role: 'assistant', content: SECRET, ...reply } } } },
  });
export const tasks = (...ids: string[]) => answered(signed(get(`/api/tasks/chat/${CHAT}`)), { task_ids: ids });
