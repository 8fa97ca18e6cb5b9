import { type HttpStep, SECRET } from '../../support/scenario';
import { answered, get, post, sseEvent, streamed } from '../../support/story';

export const CHAT = '1c000000-0000-4000-8000-000000000001';
export const ORIGIN = 'https://selfhosted.test';
export const PAGE = `${ORIGIN}/c/${CHAT}`;

/** A request as the page makes it, with its token in the header and, for good measure, in the address. */
export function api(path: string, body?: object, prefix = ''): HttpStep['http'] {
  const url = `${prefix}/api/agents/chat/${path}?token=${SECRET}`;
  const http = body ? post(url, body, 'xhr') : get(url, 'xhr');
  return { ...http, headers: { ...http.headers, authorization: `Bearer ${SECRET}` } };
}

export const frame = (data: object) => sseEvent(data, 'message');
export const created = frame({ created: true, message: { messageId: 'u1', conversationId: CHAT, text: SECRET } });
export const step = (event: string, data: object = { text: SECRET }) => frame({ event, data });
export const text = step('on_message_delta');
export const resumeState = { userMessage: { messageId: 'u1', text: SECRET } };
export const sync = (fields: object = {}) => frame({ sync: true, resumeState: { ...resumeState, ...fields } });
export const final = (fields: object = {}) =>
  frame({
    final: true,
    conversation: { conversationId: CHAT, title: 'Tide tables' },
    responseMessage: { text: SECRET },
    ...fields,
  });
export const action = (type: string) => ({
  actionId: 'act-1',
  streamId: CHAT,
  payload: { type, question: SECRET, action_requests: [{ name: 'search', arguments: SECRET }] },
});

export const prompt = (conversationId = CHAT, prefix = '') => api('openAI', { conversationId, text: SECRET }, prefix);
export const send = answered(prompt(), { streamId: CHAT });
export const jobStream = api(`stream/${CHAT}`);
export const begun = [send, streamed(jobStream, [created, text])];
export const status = (fields: object) => answered(api(`status/${CHAT}`), { streamId: CHAT, resumeState, ...fields });
export const listed = (...ids: string[]) => answered(api('active'), { activeJobIds: ids });
