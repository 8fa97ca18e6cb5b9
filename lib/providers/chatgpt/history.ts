import { readRecord } from '../shared/http';
import { dig, isObject, listAt, textAt } from '../shared/json';
import { failed } from '../shared/outcome';
import type { Exchange, ResponseReader, Route } from '../types';
import { api } from './conversation';
import { isAnswer, isStep, type Message, readMessage } from './message';
import { Polls } from './polls';
import { chatgpt, projectAt } from './site';
import { isBusyStatus, isOutcome, statusOf, UNREAD } from './turn-status';
import type { Turns } from './turns';

/** A message that was stopped stays `in_progress` for ever, so only a recent one counts as running. */
const RECENT_MS = 15 * 60_000;
/** A dead job's widget or card also stays for ever, but a live job can go much longer without a message. */
const RECENT_JOB_MS = 3 * 60 * 60_000;

export function historyRoutes(turns: Turns): Route[] {
  const polls = new Polls(turns.page);
  return [
    {
      method: 'GET',
      path: api('conversations?/([^/]+)'),
      read: (exchange) => readRecord((record) => readHistory(turns, exchange, exchange.params[0] ?? '', record)),
    },
    {
      method: 'GET',
      path: api('conversation/([^/]+)/stream_status'),
      read: (exchange) => readPoll(turns, polls, exchange),
    },
    { method: 'POST', path: /^\/ces\/statsc\/flush$/, read: (exchange) => polls.readCounters(exchange) },
  ];
}

/** The messages on the branch that is shown, newest first: a list in the new client, a tree in the old. */
function* shownBranch(record: unknown): Generator<unknown> {
  const currentId = textAt(record, 'current_node');
  const mapping = dig(record, 'mapping');
  if (!isObject(mapping)) {
    const messages = listAt(record, 'messages');
    const current = messages.findLastIndex((message) => textAt(message, 'id') === currentId);
    for (let index = current < 0 ? messages.length - 1 : current; index >= 0; index--) yield messages[index];
    return;
  }
  const visited = new Set<string>();
  for (let id = currentId; id && !visited.has(id); id = textAt(mapping, id, 'parent')) {
    visited.add(id);
    const message = dig(mapping, id, 'message');
    if (isObject(message)) yield message;
  }
}

/** The last two turns, oldest first. A history can have many megabytes, and nothing older bears on its state. */
function lastTurns(record: unknown): unknown[] {
  const messages: unknown[] = [];
  let prompts = 0;
  for (const raw of shownBranch(record)) {
    messages.push(raw);
    const isHidden = dig(raw, 'metadata', 'is_visually_hidden_from_conversation') === true;
    if (dig(raw, 'author', 'role') === 'user' && !isHidden && ++prompts === 2) break;
  }
  return messages.reverse();
}

/** The id under which a live stream would have reported this message's turn. */
function turnIdOf(message: Message): string | undefined {
  return message.exchangeId ?? (isAnswer(message) ? message.id : undefined);
}

function readHistory(turns: Turns, exchange: Exchange, conversationId: string, record: unknown): void {
  const branch = lastTurns(record);
  if (branch.length === 0) return;
  const url = turns.page.url();
  const project = chatgpt.locate(url).threadId === conversationId ? projectAt(url) : undefined;
  turns.page.describe(conversationId, { title: textAt(record, 'title'), project });

  const messages = branch.map(readMessage);
  const promptIndex = messages.findLastIndex((message) => message.role === 'user');
  const current = messages.slice(promptIndex + 1);
  const newest = messages.at(-1);
  const id = current.map(turnIdOf).findLast(Boolean) ?? newest?.exchangeId;
  const status = dig(record, 'async_status');
  const open = turns.open(conversationId);
  const turnStatus = statusOf(current, isBusyStatus(status) ? status : undefined, open?.status.kind === 'job');
  // The prompt's id finds a turn that was left before it had any other.
  const ids = [id, messages[promptIndex]?.id];
  const isUnwatched = !open || (open.streams.size === 0 && open.matches(ids));
  const age = Date.now() - (newest?.createdAt ?? Date.now());
  const isRecent = age < RECENT_MS;
  // An image job that is over can leave no message at all. Research is marked unread by its first short reply too.
  const isJobOver = turnStatus.kind === 'job' && turnStatus.phase === 'thinking' && status === UNREAD;
  const hasJob = turnStatus.kind === 'job' && !isJobOver && (isBusyStatus(status) || age < RECENT_JOB_MS);
  const hasNoResult = isJobOver || current.findLast((message) => message.research)?.research === 'unknown';

  if (isOutcome(turnStatus)) {
    exchange
      .record(conversationId, ...ids)
      .dated(newest?.createdAt)
      .end(turnStatus);
    if (open && isUnwatched) open.outcome = turnStatus;
  } else if (hasNoResult && !hasJob) exchange.record(conversationId, ...ids).idle();
  else if (hasJob || (isRecent && newest?.status === 'in_progress')) {
    // A draft may be what a Stop or an error left. With the prompt's id it cannot open a turn over that end.
    exchange
      .record(conversationId, ...(hasJob || isBusyStatus(status) ? [id] : ids))
      .busy(hasJob ? turnStatus.phase : undefined);
    if (isUnwatched) turns.join(conversationId).adopt(branch.slice(promptIndex + 1), id, status);
  } else if (!isRecent && !open) exchange.record(conversationId).idle();

  closePassedAsk(exchange, conversationId, messages);
}

/** History may lag the stream, so an ask is closed by what follows it, never by its absence. */
function closePassedAsk(exchange: Exchange, conversationId: string, messages: Message[]): void {
  const last = messages.findLastIndex((message) => isStep(message) || (message.role === 'user' && !message.hidden));
  const passed = messages.slice(0, Math.max(last, 0)).findLast((message) => message.ask || message.hasForm);
  if (passed) exchange.record(conversationId, turnIdOf(passed)).answer(passed.id);
}

/** A poll that fails still shows that the page is trying. */
function readPoll(turns: Turns, polls: Polls, exchange: Exchange): ResponseReader {
  const [conversationId = ''] = exchange.params;
  const notePoll = (): void => {
    const open = turns.open(conversationId);
    if (open) polls.requested(exchange, open);
  };
  notePoll();
  return readRecord((record) => {
    readStatus(turns, exchange, conversationId, record);
    // The first poll after a reload is also the first that this page hears of the turn.
    notePoll();
  });
}

/** `COMPLETE` only says that no stream is open: it also comes with no answer, and while research runs. */
function readStatus(turns: Turns, exchange: Exchange, conversationId: string, record: unknown): void {
  const status = textAt(record, 'status');
  const open = turns.open(conversationId);
  const turn = open?.handle.recordVia(exchange) ?? exchange.record(conversationId);
  if (status === 'IS_STREAMING') {
    turn.busy();
    if (!turns.of(conversationId)) turns.join(conversationId);
  } else if (status === 'FAILURE') {
    if (open) open.finish(turn, failed('provider'));
    else if (!turns.of(conversationId)) turn.fail('provider');
  } else if (status === 'COMPLETE' || status === 'NOT_STREAMING') {
    if (open?.isDisconnected) turn.idle();
  } else exchange.unrecognised(record);
}
