import { SECRET } from '../../support/scenario';
import { answered, get, post, sseEvent, streamed } from '../../support/story';

export const CHAT = '93000000-0000-4000-8000-000000000001';
export const PAGE = `https://chat.qwen.ai/c/${CHAT}`;

export const prompt = (type = 't2t', subType = type) =>
  post(`/api/v2/chat/completions?chat_id=${CHAT}`, {
    chat_id: CHAT,
    messages: [{ content: SECRET, chat_type: type, sub_chat_type: subType }],
  });

export const created = (id = 'r1') => sseEvent({ 'response.created': { chat_id: CHAT, response_id: id } });
export const delta = (phase: string, status: string, fields: object = {}, id = 'r1') =>
  sseEvent({ choices: [{ delta: { role: 'assistant', content: SECRET, phase, status, ...fields } }], response_id: id });
export const typing = delta('answer', 'typing');
export const answerEnd = delta('answer', 'finished');
export const keepAlive = sseEvent({ 'response.info': { action: 'keep_alive' } });

export const begun = streamed(prompt(), [created(), typing]);
export const refusal = (code: string, fields: object = {}) => ({
  success: false,
  data: { code, details: SECRET, ...fields },
});
export const history = (reply: object) =>
  answered(get(`/api/v2/chats/${CHAT}`), {
    success: true,
    data: {
      title: 'Tide tables',
      chat: { history: { currentId: 'r1', messages: { r1: { role: 'assistant', ...reply } } } },
    },
  });
export const doneReply = { done: true, content_list: [{ phase: 'answer', status: 'finished', content: SECRET }] };

export const videoReply = { extra: { wanx: { task_id: 'task-1' } } };
export const videoStarted = answered(prompt('t2v'), { success: true, data: { messages: [videoReply] } });
export const videoPoll = (status: string, task = 'task-1') =>
  answered(get(`/api/v2/task/status/${task}`), { success: true, data: { task_status: status } });
