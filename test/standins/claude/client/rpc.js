/** The merged chat's transport. */
import { appendReply, nameChat, update } from '/standin/chat/chat.js';
import { options } from '/standin/chat/dom.js';
import { decode, unframe } from './protobuf.js';
import { actions, rpcPath, subscription } from './requests.js';

const ENDINGS = { 1: 'done', 10: 'stopped', 11: 'failed' };
const RATE_LIMIT = 1;

function call(method, contentType, body) {
  const path = (options.unrecognisedWire ? '/moved' : '') + rpcPath(method);
  return fetch(path, { method: 'POST', headers: { 'content-type': contentType }, body });
}

const perform = (action) => call('PerformAction', 'application/proto', action);

async function eventIn({ flags, payload }) {
  if (!(flags & 1)) return decode(payload).message(1);
  const inflated = new Blob([payload]).stream().pipeThrough(new DecompressionStream('gzip'));
  return decode(new Uint8Array(await new Response(inflated).arrayBuffer())).message(1);
}

function statusOf(reply, ask) {
  if (reply.message(16).message(7).number(1) === RATE_LIMIT) return 'limited';
  return ENDINGS[reply.number(7)] ?? (ask ? 'asking' : 'running');
}

function applyUpdate(chat, changes) {
  const title = changes.message(2).text(2);
  if (title) nameChat(chat, { title });
  const texts = new Map(changes.messages(5).map((block) => [block.text(1), block.text(9)]));
  const pending = changes.messages(7).find((elicitation) => elicitation.message(3).number(1) === 1);
  const ask = pending && { id: pending.text(1), kind: pending.message(3).number(10) === 1 ? 'permission' : 'question' };
  for (const reply of changes.messages(3).filter((message) => message.number(3) === 2)) {
    const replyId = reply.text(1);
    const turn = chat.turns.findLast((each) => each.replyId === replyId) ?? { replyId };
    if (!chat.turns.includes(turn)) chat.turns.push(turn);
    turn.prompt ??= texts.get(`text-${reply.text(11)}`);
    turn.reply = texts.get(`text-${replyId}`) ?? turn.reply;
    turn.status = statusOf(reply, ask);
    turn.ask = turn.status === 'asking' ? ask : null;
    update(chat, turn);
  }
}

async function readTimeline(chat, response, onUpdate) {
  const reader = response.body.getReader();
  let pending = new Uint8Array();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const { frames, rest } = unframe(Uint8Array.from([...pending, ...read.value]));
    pending = rest;
    for (const frame of frames.filter(({ flags }) => !(flags & 2))) {
      const event = await eventIn(frame);
      if (event.message(2).has(2)) appendReply(chat, chat.turns.at(-1), event.message(2).text(2));
      if (event.has(1)) onUpdate(applyUpdate(chat, event.message(1)));
    }
  }
}

/** Reopens the timeline each time that it closes, until the server refuses. */
async function subscribe(chat, onUpdate) {
  const open = () => call('StreamTimeline', 'application/connect+proto', subscription(chat.id));
  for (let response = await open(); response.ok; response = await open()) await readTimeline(chat, response, onUpdate);
  chat.subscribed = null;
  onUpdate();
  const last = chat.turns.at(-1);
  if (last?.status === 'running') update(chat, Object.assign(last, { status: 'lost' }));
}

function load(chat) {
  chat.subscribed ??= new Promise((resolve) => subscribe(chat, resolve));
  return chat.subscribed;
}

export const rpc = {
  load,

  async send(chat, turn) {
    await perform(actions.warmUp(chat.id, turn));
    void perform(actions.send(chat.id, turn));
    void load(chat);
  },

  stop: (chat) => void perform(actions.stop(chat.id)),
  answer: (chat, ask) => void perform(actions.answer(chat.id, ask.id)),
};
