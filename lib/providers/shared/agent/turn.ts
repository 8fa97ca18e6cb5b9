/** Small steps that every agent's reader takes. */
import type { FailureReason, WorkDetail } from '../../../model/vocabulary';
import { reasonForStatus } from '../http';
import { timeAt } from '../json';
import type { AgentTurn } from './types';

const MAX_LATER_IDS = 8;
const CLOCK_SLACK_MS = 60_000;

/** A record's own time, unless it has none or claims to be from after it was written. */
export function dateOf(record: unknown, writtenAt: number): { at: number; source: 'record' | 'file' } {
  const at = timeAt(record, 'timestamp');
  return at !== undefined && at < writtenAt + CLOCK_SLACK_MS
    ? { at, source: 'record' }
    : { at: writtenAt, source: 'file' };
}

export function startTurn(id: string, at: number, source: AgentTurn['source']): AgentTurn {
  return { ids: [id], source, startedAt: at, activity: { at }, asks: [] };
}

/** Gives a turn another id. It keeps its first and its latest ones. */
export function addId(turn: AgentTurn, id: string | undefined): void {
  if (id === undefined || turn.ids.includes(id)) return;
  turn.ids = [...turn.ids.slice(0, 1), ...[...turn.ids.slice(1), id].slice(-MAX_LATER_IDS)];
}

export function noteWork(turn: AgentTurn, at: number, detail?: WorkDetail): void {
  turn.activity = { at: Math.max(at, turn.activity.at), detail };
}

export function closeAsk(turn: AgentTurn, id: string | undefined): void {
  turn.asks = turn.asks.filter((ask) => ask.id !== id);
}

/** What a status from the model's API means. */
export function reasonForModelStatus(status: number | undefined): FailureReason {
  if (status === undefined || status < 400) return 'provider';
  return status === 401 ? 'model_key' : reasonForStatus(status);
}
