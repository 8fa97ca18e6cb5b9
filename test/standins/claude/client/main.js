import { nameChat, startChat, update } from '/standin/chat/chat.js';
import { button, element, say } from '/standin/chat/dom.js';
import { rpc } from './rpc.js';

const testId = (id) => ({ 'data-testid': id });

function send(chat, turn) {
  // The page names a new chat and its messages itself.
  if (!chat.id) nameChat(chat, { id: crypto.randomUUID() });
  Object.assign(turn, { promptId: crypto.randomUUID(), replyId: crypto.randomUUID() });
  void rpc.send(chat, turn);
}

function stop(chat) {
  const turn = chat.turns.at(-1);
  rpc.stop(chat);
  update(chat, Object.assign(turn, { status: 'stopped' }));
}

function answer(chat, turn) {
  rpc.answer(chat, turn.ask);
  update(chat, Object.assign(turn, { ask: null, status: 'running' }));
}

function drawCard(chat, turn) {
  const isQuestion = turn.ask.kind === 'question';
  const choices = isQuestion ? ['reply-option'] : ['allow', 'deny'];
  const buttons = choices.map((choice) => button(choice, () => answer(chat, turn)));
  const marker = isQuestion ? 'data-ask-user-input-banner' : 'data-approval-card-root';
  return element('div', { part: 'card', [marker]: '' }, say('asking'), element('div', { part: 'actions' }, ...buttons));
}

function drawTrailing(chat, turn) {
  const stack = turn.ask
    ? element('div', { 'data-approval-stack': '' }, drawCard(chat, turn))
    : element('div', { 'data-approval-stack': '', 'data-approval-stack-empty': '' });
  const failure = turn.status === 'failed' && element('div', { part: 'error' }, say('failed'));
  return element(
    'div',
    testId('transcript-trailing'),
    stack,
    element('div', testId('hub-turn-failure-announcer'), failure),
  );
}

function drawReply(turn, isStreaming) {
  const streaming = turn.status === 'lost' ? {} : { 'data-is-streaming': isStreaming };
  const actions = ['copy', 'read-aloud'].map((name) => button(name, () => {}, testId(`action-bar-${name}`)));
  return element(
    'div',
    { ...testId('assistant-message'), 'data-turn-key': turn.replyId, ...streaming },
    element('div', { part: 'reply', class: 'standard-markdown' }, turn.reply),
    turn.status === 'limited' && element('div', { part: 'error', ...testId('message-warning') }, say('failed')),
    // The toolbar is there while the reply streams, too.
    element('div', { part: 'actions', role: 'toolbar', ...testId('message-actions') }, ...actions),
  );
}

function drawTurn(chat, turn, isLast) {
  const isStreaming = turn.status === 'running' || turn.ask?.kind === 'permission';
  const row = (streaming, ...children) =>
    element('div', { ...testId('transcript-row'), 'data-perf-row-streaming': streaming }, ...children);
  return element(
    'div',
    {},
    row(false, element('div', { part: 'bubble' }, turn.prompt), element('span', testId('failed-send-status-region'))),
    row(isStreaming, drawReply(turn, isStreaming)),
    isLast && drawTrailing(chat, turn),
  );
}

await startChat({
  newChatPath: '/new',
  threadPath: (id) => `/chat/${id}`,
  threadAt: (path) => /^\/chat\/(.+)/.exec(path)?.[1] ?? null,
  load: rpc.load,
  send,
  stop,
  drawTurn,
  attributes: {
    form: {},
    prompt: testId('chat-input'),
    send: testId('chat-input-send'),
    stop: testId('chat-input-stop'),
  },
});
