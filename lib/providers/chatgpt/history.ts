import { readRecord } from '../shared/http';
import { dig, isObject, listAt, textAt } from '../shared/json';
import { failed } from '../shared/outcome';
import type { Exchange, Route } from '../types';
import { api } from './conversation';
import { isAnswer, isStep, type Message, readMessage } from './message';
import { isBusyStatus, isOutcome, statusOf } from './turn-status';
import type { Turns } from './turns';

/** A message that was stopped stays `in_progress` for ever, so only a recent one counts as running. */
const RECENT_MS = 15 * 60_000;
/** A dead job's widget or card also stays for ever, but a live job can go much longer without a message. */
const RECENT_JOB_MS = 3 * 60 * 60_000;

export function historyRoutes(turns: Turns): Route[] {
  const route = (path: string, read: typeof readHistory): Route => ({
    method: 'GET',
    path: api(path),
    read: (exchange) => readRecord((record) => read(turns, exchange, exchange.params[0] ?? '', record)),
  });
  return [route('conversations?/([^/]+)', readHistory), route('conversation/([^/]+)/stream_status', readStatus)];
}

/** The messages on the branch that is shown, oldest first: a list in the new client, a tree in the old. */
function shownBranch(record: unknown): unknown[] {
  const currentId = textAt(record, 'current_node');
  const mapping = dig(record, 'mapping');
  if (!isObject(mapping)) {
    const messages = listAt(record, 'messages');
    const end = messages.findIndex((message) => textAt(message, 'id') === currentId);
    return end < 0 ? messages : messages.slice(0, end + 1);
  }
  const visited = new Set<string>();
  for (let id = currentId; id && !visited.has(id); id = textAt(mapping, id, 'parent')) visited.add(id);
  return Array.from(visited, (id) => dig(mapping, id, 'message'))
    .filter(isObject)
    .reverse();
}

/** The id under which a live stream would have reported this message's turn. */
function turnIdOf(message: Message): string | undefined {
  return message.exchangeId ?? (isAnswer(message) ? message.id : undefined);
}

function readHistory(turns: Turns, exchange: Exchange, conversationId: string, record: unknown): void {
  const branch = shownBranch(record);
  if (branch.length === 0) return;
  turns.page.describe(conversationId, { title: textAt(record, 'title') });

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
  const hasJob = turnStatus.kind === 'job' && (isBusyStatus(status) || age < RECENT_JOB_MS);

  if (isOutcome(turnStatus)) {
    exchange
      .record(conversationId, ...ids)
      .dated(newest?.createdAt)
      .end(turnStatus);
    if (open && isUnwatched) open.outcome = turnStatus;
  } else if (hasJob || (isRecent && newest?.status === 'in_progress')) {
    exchange.record(conversationId, id).busy(hasJob ? turnStatus.phase : undefined);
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
