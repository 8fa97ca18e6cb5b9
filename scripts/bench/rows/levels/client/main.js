import { appendReply, startChat, update } from '/standin/chat/chat.js';
import { element } from '/standin/chat/dom.js';
import { postJson, readEvents } from '/standin/chat/events.js';

async function send(chat, turn) {
  const response = await postJson('/next-api/f/conversation', { messages: [{ role: 'user', content: turn.prompt }] });
  await readEvents(response, ({ choices }) => appendReply(chat, turn, choices[0].delta.content ?? ''));
  turn.status = 'done';
  update(chat, turn);
}

await startChat({
  newChatPath: '/',
  threadPath: (id) => `/c/${id}`,
  threadAt: (path) => path.split('/')[2],
  load(chat) {
    const length = new URLSearchParams(location.search).get('messages') / 2;
    const reply = 'An earlier answer. '.repeat(20);
    chat.turns = Array.from({ length }, (_, index) => ({ prompt: `Question ${index + 1}`, reply, status: 'done' }));
  },
  send,
  drawTurn: (_, { prompt, reply }) =>
    element('section', {}, element('div', { part: 'bubble' }, prompt), element('div', { part: 'reply' }, reply)),
  attributes: {},
});
