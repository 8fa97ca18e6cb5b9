import { SECRET } from '../../support/scenario';
import { answered, get, post, sseEvent, streamed } from '../../support/story';

export const CHAT = 'd5000000-0000-4000-8000-000000000001';
export const PAGE = `https://chat.deepseek.com/a/chat/s/${CHAT}`;

export const call = (name: string, body: object = {}) =>
  post(`/api/v0/chat/${name}`, { chat_session_id: CHAT, ...body }, 'xhr');
export const completion = call('completion', { prompt: SECRET });
export const resume = call('resume_stream', { message_id: 2 });

export const ready = (id = 2) => sseEvent({ request_message_id: id - 1, response_message_id: id }, 'ready');
export const snapshot = (fields: object = {}, type = 'RESPONSE') =>
  sseEvent({ v: { response: { message_id: 2, status: 'WIP', fragments: [{ type, content: SECRET }], ...fields } } });
export const text = sseEvent({ p: 'response/fragments/-1/content', o: 'APPEND', v: SECRET });
export const almostDone = sseEvent({ p: 'response', o: 'BATCH', v: [{ p: 'quasi_status', v: 'FINISHED' }] });
export const status = (v: string) => sseEvent({ p: 'response/status', o: 'SET', v });
export const hint = (reason: string) => sseEvent({ type: 'error', content: SECRET, finish_reason: reason }, 'hint');
export const close = sseEvent({ click_behavior: 'none', auto_resume: false }, 'close');

export const begun = streamed(completion, [ready(), snapshot(), text]);
export const business = (code: number, details: unknown = null) => ({
  code: 0,
  data: { biz_code: code, biz_msg: SECRET, biz_data: details },
});
export const history = (replyStatus: string) =>
  answered(
    get(`/api/v0/chat/history_messages?chat_session_id=${CHAT}`, 'xhr'),
    business(0, {
      chat_session: { id: CHAT, title: 'Tide tables', current_message_id: 2 },
      chat_messages: [
        { message_id: 1, role: 'USER', status: 'FINISHED', content: SECRET },
        { message_id: 2, role: 'ASSISTANT', status: replyStatus, content: SECRET },
      ],
    }),
  );
