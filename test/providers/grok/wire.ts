import { type Ending, type HttpStep, SECRET, type SocketStep } from '../../support/scenario';

export const CHAT = 'chat-1';
export const HOME = 'https://grok.com/';
export const CHAT_PAGE = `${HOME}c/${CHAT}`;
const SOCKET = 'wss://grok.com/ws/mgw/?uid=user-1';

export const frame = (type: string, fields: object = {}, chat = CHAT) =>
  JSON.stringify({ session_id: chat, event: { type, ...fields } });
const frames = (dir: 'in' | 'out', data: string[]): SocketStep => ({
  socket: { url: SOCKET, frames: data.map((one) => ({ dir, data: one })) },
});
export const sends = (...data: string[]) => frames('out', data);
export const receives = (...data: string[]) => frames('in', data);

export const prompt = (chat = CHAT) =>
  sends(frame('response.create', { event_id: `send-${chat}`, item: SECRET }, chat));
export const created = (id = 'r1', chat = CHAT) =>
  frame('response.created', { response: { id, status: 'in_progress' } }, chat);
export const chunk = (id = 'r1', channel = 'RESPONSE') =>
  frame('response.chunk', {
    response_id: id,
    chunk: { text: { text: SECRET, channel: `CHANNEL_ASSISTANT_${channel}` } },
  });
export const done = (status = 'completed', id = 'r1', chat = CHAT) =>
  frame('response.done', { response: { id, status } }, chat);
export const streamError = (kind: string) =>
  frame('response.grok.output', { output: { stream_error: { kind, message: SECRET } } });

export const line = (value: object) => `${JSON.stringify(value)}\n`;
export const token = line({ result: { response: { token: SECRET, responseId: 'r1' } } });
export const modelResponse = (fields: object = {}) =>
  line({
    result: {
      response: {
        modelResponse: { responseId: 'r1', message: SECRET, sender: 'assistant', partial: false, ...fields },
      },
    },
  });

export function rest(method: string, path: string, body: string, ending: Ending = 'close', status = 200): HttpStep {
  const request = method === 'POST' ? JSON.stringify({ message: SECRET }) : undefined;
  return {
    http: { method, url: `/rest/app-chat/${path}`, body: request },
    response: { status, contentType: 'application/json', body },
    ending,
  };
}

export const followUp = (body: string, ending?: Ending, status?: number) =>
  rest('POST', `conversations/${CHAT}/responses`, body, ending, status);
export const reconnect = (body: string, ending?: Ending) =>
  rest('GET', 'conversations/reconnect-response-v2/r1', modelResponse({ message: '', sender: '' }) + body, ending);
