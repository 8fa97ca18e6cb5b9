import { appendReply, nameChat, update } from '/standin/chat/chat.js';
import { options } from '/standin/chat/dom.js';
import { eventsIn, postJson, readEvents } from '/standin/chat/events.js';

export const PROVISIONAL = 'local-chatgpt:';
const API = options.unrecognisedWire ? '/next-api' : '/backend-api';
const SOCKET_PATH = options.unrecognisedWire ? '/next-socket' : '/p1/ws/user/user-standin';

const topics = new Map();
const socket = new WebSocket(`wss://chatgpt.com${SOCKET_PATH}?verify=stand-in-token`);
const socketOpen = new Promise((resolve) => socket.addEventListener('open', resolve));

socket.addEventListener('message', ({ data }) => {
  for (const frame of JSON.parse(data).flatMap((each) => each.reply?.catchups ?? each)) {
    const onEvent = topics.get(frame.topic_id);
    if (onEvent) eventsIn(frame.payload.payload.encoded_item ?? '').forEach(onEvent);
  }
});

async function command(type, topic) {
  await socketOpen;
  socket.send(JSON.stringify([{ id: 1, command: { type, topic_id: topic, offset: '0' } }]));
}

export const post = (path, body, signal) => postJson(`${API}/${path}`, body, signal);
const get = async (path) => (await fetch(`${API}/${path}`)).json();

/** The page lets go of its request and its topic as soon as a turn is over. */
function settle(chat, turn, status) {
  turn.status = status;
  update(chat, turn);
  turn.request?.abort();
  if (topics.delete(turn.topic)) command('unsubscribe', turn.topic);
}

function takeMessage(turn, { id, author, content, channel, metadata }) {
  if (author.role === 'system') return;
  if (channel === 'final') turn.reply += content.parts[0];
  turn.thinking = channel !== 'final';
  turn.ask = metadata.jit_plugin_data?.from_server && { kind: 'permission', id };
  turn.ask ??= metadata.codex_request_user_input && {
    kind: 'question',
    id: metadata.codex_request_user_input.request_id,
  };
}

function takeEvent(chat, turn, event) {
  if (event.error) settle(chat, turn, 'failed');
  else if (typeof event.v === 'string') appendReply(chat, turn, event.v);
  else if (event.v?.message) {
    takeMessage(turn, event.v.message);
    update(chat, turn);
  } else if (event.type === 'title_generation') nameChat(chat, { id: event.conversation_id, title: event.title });
  else if (event.type === 'message_stream_complete') settle(chat, turn, turn.ask ? 'asking' : 'done');
  else if (event.type === 'stream_handoff') {
    // The topic replays the turn from its start.
    Object.assign(turn, { topic: event.options[0].topic_id, reply: '' });
    topics.set(turn.topic, (next) => takeEvent(chat, turn, next));
    command('subscribe', turn.topic);
  }
}

async function stream(chat, turn, path, body) {
  Object.assign(turn, { status: 'running', ask: undefined, topic: undefined, request: new AbortController() });
  const { signal } = turn.request;
  try {
    const response = await post(path, body, signal);
    if (response.ok) await readEvents(response, (event) => takeEvent(chat, turn, event));
    else if (await response.json()) settle(chat, turn, 'failed');
    if (!signal.aborted && !turn.topic) settle(chat, turn, 'stopped');
  } catch {
    if (!signal.aborted) settle(chat, turn, 'stopped');
  }
}

function ask(chat, turn, action, message) {
  const conversationId = chat.id.startsWith(PROVISIONAL) ? undefined : chat.id;
  const temporary = new URLSearchParams(location.search).get('temporary-chat') === 'true';
  stream(chat, turn, 'f/conversation', {
    action,
    conversation_id: conversationId,
    history_and_training_disabled: temporary || undefined,
    messages: message && [{ id: crypto.randomUUID(), metadata: {}, ...message }],
  });
  update(chat, turn);
}

const content = (text) => ({ content_type: 'text', parts: [text] });

export function send(chat, turn) {
  turn.key = crypto.randomUUID();
  ask(Object.assign(chat, { id: chat.id ?? PROVISIONAL + crypto.randomUUID() }), turn, 'next', {
    id: turn.key,
    author: { role: 'user' },
    content: content(turn.prompt),
  });
  nameChat(chat, { id: chat.id });
}

export function regenerate(chat, turn) {
  turn.reply = '';
  ask(chat, turn, 'variant');
}

export function answer(chat, turn, type) {
  const metadata =
    turn.ask.kind === 'permission'
      ? { jit_plugin_data: { from_client: { type, target_message_id: turn.ask.id } } }
      : { codex_request_user_input_response: { request_id: turn.ask.id } };
  ask(chat, turn, 'next', { author: { role: 'tool' }, content: content(''), metadata });
}

export function stop(chat) {
  settle(chat, chat.turns.at(-1), 'stopped');
  if (!chat.id.startsWith(PROVISIONAL))
    post('stop_conversation', { conversation_id: chat.id, exclude_async_types: [] });
}

export async function load(chat) {
  const { title, messages = [] } = await get(`conversations/${chat.id}?num_turns=10`);
  chat.title = title;
  for (const message of messages) {
    if (message.author.role === 'user')
      chat.turns.push({ key: message.id, prompt: message.content.parts[0], reply: '' });
    const turn = chat.turns.at(-1);
    takeMessage(turn, message);
    turn.status = turn.ask ? 'asking' : message.end_turn ? 'done' : 'stopped';
  }
  const { status } = await get(`conversation/${chat.id}/stream_status`);
  if (status !== 'IS_STREAMING') return;
  const turn = Object.assign(chat.turns.at(-1), { reply: '' });
  stream(chat, turn, 'f/conversation/resume', { conversation_id: chat.id });
}
