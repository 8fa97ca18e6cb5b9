import { startChat } from '/standin/chat/chat.js';
import { button, element, say } from '/standin/chat/dom.js';
import { answer, load, PROVISIONAL, post, regenerate, send, stop } from './traffic.js';

function askCard(chat, turn) {
  const choices = turn.ask.kind === 'permission' ? ['allow', 'deny'] : ['reply-option'];
  const buttons = choices.map((choice) => button(choice, () => answer(chat, turn, choice)));
  const marker = turn.ask.kind === 'permission' && { 'data-codex-approval-surface': 'true', role: 'alert' };
  return element('aside', { part: 'card', ...marker }, say('asking'), element('div', { part: 'actions' }, ...buttons));
}

/** While it reads aloud, the button is labelled as the composer's Stop is. */
function readAloud({ currentTarget: control }) {
  control.textContent = say('stop');
  control.setAttribute('aria-label', say('stop'));
  post('synthesize', {});
}

function actions(chat, turn) {
  const again = button('regenerate', () => regenerate(chat, turn));
  return element('div', { part: 'actions' }, again, button('read-aloud', readAloud));
}

/** As on the real site, the turn's state stays `in_progress` after a Stop or a failure. */
function drawTurn(chat, turn, isLast) {
  const { key, status } = turn;
  const state = status === 'done' || status === 'asking' ? 'complete' : 'in_progress';
  return element(
    'section',
    { 'data-turn-key': key, 'data-talvt-turn-state': state },
    element('div', { part: 'bubble', 'data-user-message-bubble': 'true' }, turn.prompt),
    element('div', { part: 'reply', 'data-chatgpt-search-unit-key': `${key}:assistant` }, turn.reply),
    status === 'running' && turn.thinking && element('div', { part: 'note' }, say('thinking')),
    status === 'asking' && isLast && askCard(chat, turn),
    status === 'failed' && element('aside', { part: 'error', role: 'alert' }, say('failed')),
    status !== 'running' && status !== 'asking' && isLast && actions(chat, turn),
  );
}

function threadAt(path) {
  const id = /^\/c\/([^/]+)/.exec(path)?.[1];
  return id && decodeURIComponent(id);
}

if (threadAt(location.pathname)?.startsWith(PROVISIONAL)) history.replaceState(null, '', '/');

await startChat({
  newChatPath: '/',
  threadPath: (id) => `/c/${encodeURIComponent(id)}`,
  threadAt,
  load,
  send,
  stop,
  drawTurn,
  attributes: { form: { 'data-chatgpt-composer': '' }, prompt: { role: 'textbox' } },
});

// A draft is announced by a request that looks like a send.
addEventListener('input', () => post('f/conversation/prepare', { action: 'next' }), { once: true });
