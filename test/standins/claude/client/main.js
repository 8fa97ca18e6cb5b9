import { nameChat, startChat, update } from '/standin/chat/chat.js';
import { button, element, options, say } from '/standin/chat/dom.js';
import { rpc } from './rpc.js';
import { sse } from './sse.js';

const transport = { sse, rpc }[options.transport];
const testId = (id) => ({ 'data-testid': id });

function send(chat, turn) {
  // The page names a new chat and its messages itself.
  if (!chat.id) nameChat(chat, { id: crypto.randomUUID() });
  const temporary = new URLSearchParams(location.search).has('incognito');
  Object.assign(turn, { promptId: crypto.randomUUID(), replyId: crypto.randomUUID(), temporary });
  void transport.send(chat, turn);
}

function stop(chat) {
  const turn = chat.turns.at(-1);
  transport.stop(chat, turn);
  update(chat, Object.assign(turn, { status: 'stopped' }));
}

function answer(chat, turn, isApproved) {
  const { ask } = turn;
  // In the classic chat a question has ended its turn, and the answer is the next message.
  const isNextMessage = transport === sse && ask.kind === 'question';
  update(chat, Object.assign(turn, { ask: null, status: isNextMessage ? 'done' : 'running' }));
  if (!isNextMessage) return transport.answer(chat, ask, isApproved);
  const next = { prompt: say('reply-option'), reply: '', status: 'running' };
  chat.turns.push(next);
  send(chat, next);
  update(chat, next);
}

function drawCard(chat, turn) {
  const isQuestion = turn.ask.kind === 'question';
  const choices = isQuestion ? ['reply-option'] : ['allow', 'deny'];
  const buttons = choices.map((choice) => button(choice, () => answer(chat, turn, choice !== 'deny')));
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
  load: transport.load,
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
