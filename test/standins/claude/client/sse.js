/** The classic transport. */
import { appendReply, nameChat, update } from '/standin/chat/chat.js';
import { postJson, readEvents } from '/standin/chat/events.js';
import { address } from './address.js';
import { approvalBody, chatPath, completionBody } from './requests.js';

const at = (chat, rest) => address(chatPath(chat.id, rest));
const getJson = async (path) => (await fetch(path)).json();

function askIn({ id, name, approval_options }) {
  if (name === 'ask_user_input_v0') return { id, kind: 'question' };
  return approval_options ? { id, kind: 'permission' } : null;
}

function turnOf(prompt, reply) {
  const ask = askIn(reply.content.at(-1));
  const ending = { end_turn: 'done', user_canceled: 'stopped', error: 'failed' }[reply.stop_reason];
  return { prompt: prompt.text, replyId: reply.uuid, reply: reply.text, ask, status: ask ? 'asking' : ending };
}

async function readHistory(chat) {
  const { name, chat_messages: messages } = await getJson(at(chat, '?tree=True'));
  nameChat(chat, { title: name });
  return messages.flatMap((message, index) => (index % 2 ? turnOf(messages[index - 1], message) : []));
}

/** Waits out a reply whose stream this page does not have. */
async function recover(chat, turn) {
  let status = await getJson(at(chat, '/completion_status?poll=false'));
  while (status.is_pending) status = await getJson(at(chat, '/completion_status?poll=true'));
  const stored = (await readHistory(chat)).at(-1);
  update(chat, Object.assign(turn, stored, { status: stored.status ?? 'lost' }));
}

function follow(chat, turn, event) {
  if (event.delta?.text) return appendReply(chat, turn, event.delta.text);
  if (event.type === 'content_block_start') {
    turn.ask = askIn(event.content_block);
    turn.status = turn.ask ? 'asking' : 'running';
  } else if (event.delta?.stop_sequence === 'usage_limit') turn.status = 'limited';
  else if (event.type === 'error') turn.status = event.error.type === 'rate_limit_error' ? 'limited' : 'failed';
  else if (event.type === 'message_stop' && turn.status === 'running') turn.status = 'done';
  update(chat, turn);
}

export const sse = {
  async load(chat) {
    chat.turns = await readHistory(chat);
    const last = chat.turns.at(-1);
    if (!last || last.status) return;
    last.status = 'running';
    void recover(chat, last);
  },

  async send(chat, turn) {
    turn.request = new AbortController();
    const { signal } = turn.request;
    try {
      const response = await postJson(at(chat, '/completion'), completionBody(turn), signal);
      if (!response.ok) return follow(chat, turn, await response.json());
      await readEvents(response, (event) => follow(chat, turn, event));
    } catch {
      if (signal.aborted) return;
    }
    await (turn.status === 'running' ? recover(chat, turn) : readHistory(chat));
  },

  stop(chat, turn) {
    turn.request?.abort();
    void postJson(at(chat, '/stop_response'), {});
  },

  answer(chat, ask, isApproved) {
    void postJson(at(chat, '/tool_approval'), approvalBody(ask.id, isApproved));
  },
};
