/**
 * The batched calls that the page makes for everything but turns. Two matter: Stop, and reading a chat, which is how
 * the result of a job arrives. A job's polls are left alone: their states are not known.
 */
import { parseJson } from '../../wire/json';
import { isSuccess } from '../shared/http';
import { dig, listAt, textAt } from '../shared/json';
import type { Exchange, ResponseReader } from '../types';
import { jobIdOf, outcomeOf, statusOf, textOf } from './candidate';
import { formRequestOf, payloadOf, records, slot, textSlot, threadIdOf } from './rpc';

const STOP = 'NkpXw';
const READ_CHAT = 'hNvQHb';

export function readCalls(exchange: Exchange): ResponseReader | undefined {
  const stop = argumentsOf(exchange, STOP);
  if (stop) exchange.turn(threadIdOf(slot(stop, 0, 0)), slot(stop, 0, 1)).stop();

  const query = argumentsOf(exchange, READ_CHAT);
  const asksForOlderTurns = Boolean(textSlot(query, 2));
  if (!query || asksForOlderTurns) return undefined;
  const readRecord = (record: unknown): void => {
    if (dig(record, 1) === READ_CHAT) readNewestTurn(exchange, slot(payloadOf(record), 0, 0));
  };
  return { response: (head) => (isSuccess(head) ? records(readRecord) : undefined) };
}

function argumentsOf(exchange: Exchange, rpcId: string): unknown {
  if (!exchange.url.searchParams.get('rpcids')?.split(',').includes(rpcId)) return undefined;
  const call = listAt(formRequestOf(exchange), 0).find((entry) => dig(entry, 0) === rpcId);
  return parseJson(textAt(call, 1));
}

function readNewestTurn(exchange: Exchange, entry: unknown): void {
  const threadId = threadIdOf(slot(entry, 0, 0));
  const turnId = textSlot(entry, 0, 1);
  if (!threadId || !turnId) return;
  const candidate = slot(entry, 3, 0, 0);
  const turn = exchange.record(threadId, turnId, jobIdOf(candidate));
  const status = statusOf(candidate);
  const outcome = outcomeOf(status, turnId);
  const isFinal = Boolean(slot(entry, 3, 9));
  if (outcome) turn.end(outcome);
  else if (status === 'job') turn.busy('background');
  else if (status === 'video' || (status === 'unfinished' && isPending(candidate, isFinal))) turn.busy('thinking');
  else if (candidate || isFinal) turn.idle();
}

/** Tells a reply that is still to come from one that was stopped or refused. */
function isPending(candidate: unknown, isFinal: boolean): boolean {
  if (slot(candidate, 12, 6, 0) !== undefined) return true;
  // A video that is being made lacks that flag, and has no text.
  return candidate !== undefined && !textOf(candidate) && !isFinal;
}
