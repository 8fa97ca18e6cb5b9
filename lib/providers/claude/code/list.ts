/** The account's sessions, from the list and its watch stream: a status each, with no turn ids. */
import { BoundedMap } from '../../shared/bounded';
import { dig, textAt, timeAt } from '../../shared/json';
import type { Connection, Page, TurnHandle } from '../../types';
import { sessionThreadId } from '../site';
import { reasonForTool } from './payload';

const MAX_SESSIONS = 500;
const WARMING_TITLE = '__warming__';

/** Another tab may have the session's own events, which tell a failure or a Stop from a finish. They go first. */
const EVENTS_WAIT_MS = 3000;

type RowStatus = 'running' | 'asking' | 'finished' | 'ended_asking' | 'idle';

/** A turn that the list showed running. Its id keeps its end from touching a later turn. */
interface ListedTurn {
  id: string;
  status: RowStatus;
  /** The open asks that this page has reported. */
  askIds: string[];
}

function statusOf(row: unknown): RowStatus | undefined {
  const worker = dig(row, 'worker_status');
  const bucket = dig(row, 'status_bucket');
  if (worker === 'requires_action') return 'asking';
  // The worker's status can be unspecified in mid-turn, and idle while background tasks run.
  if (worker === 'running' || bucket === 'working') return 'running';
  if (worker !== 'idle') return undefined;
  // The summary may still be the previous turn's, so the bucket comes first. `blocked` alone is no ask.
  if (bucket === 'review_ready') return 'finished';
  const category = dig(row, 'external_metadata', 'post_turn_summary', 'status_category');
  if (category === 'need_input') return 'ended_asking';
  return category === 'review_ready' ? 'finished' : 'idle';
}

export class SessionList {
  readonly #page: Page;
  readonly #hasEvents: (threadId: string) => boolean;
  readonly #turns = new BoundedMap<string, ListedTurn>(MAX_SESSIONS);

  /** `hasEvents` says whether the page reads a session's own events, which take precedence over its row. */
  constructor(page: Page, hasEvents: (threadId: string) => boolean) {
    this.#page = page;
    this.#hasEvents = hasEvents;
  }

  /** Takes over a running turn whose own events the page no longer reads. */
  adopt(threadId: string, turn: TurnHandle, askIds: string[]): void {
    const listed: ListedTurn = { id: crypto.randomUUID(), status: askIds.length > 0 ? 'asking' : 'running', askIds };
    this.#turns.set(threadId, listed);
    turn.alias(listed.id);
    turn.busy('background');
    turn.release();
  }

  /** `canAdd` is false where a session that is not yet followed could be a chat's sandbox. */
  row(connection: Connection, row: unknown, { live, canAdd }: { live: boolean; canAdd: boolean }): void {
    const threadId = sessionThreadId(textAt(row, 'id'));
    const title = textAt(row, 'title');
    if (!threadId || title === WARMING_TITLE) return;
    const status = statusOf(row);
    const isFollowed = this.#turns.has(threadId) || (canAdd && (status === 'running' || status === 'asking'));
    const hasEvents = this.#hasEvents(threadId);
    if (title && (isFollowed || hasEvents)) this.#page.describe(threadId, { title });
    if (hasEvents) this.#turns.delete(threadId);
    else if (isFollowed && status) {
      const turn = live ? connection.turn(threadId) : connection.record(threadId);
      this.#follow(threadId, turn, status, row);
    }
  }

  #follow(threadId: string, turn: TurnHandle, status: RowStatus, row: unknown): void {
    const known = this.#turns.get(threadId);
    const pending = status === 'asking' ? dig(row, 'external_metadata', 'pending_action') : undefined;
    const askId = textAt(pending, 'request_id');
    if (status === known?.status && (!askId || known.askIds.includes(askId))) return;
    const listed: ListedTurn = { id: known?.id ?? crypto.randomUUID(), status, askIds: askId ? [askId] : [] };
    if (status === 'finished' || status === 'ended_asking') this.#turns.delete(threadId);
    else this.#turns.set(threadId, listed);

    turn.alias(listed.id);
    if (status === 'asking') turn.dated(timeAt(row, 'updated_at'));
    if (known?.status === 'asking') closeAsks(turn, known);
    report(turn, status, pending);
    turn.release();
  }
}

/** Progress closes an ask that had no id. Those that only another tab knows are that tab's to close. */
function closeAsks(turn: TurnHandle, listed: ListedTurn): void {
  for (const id of listed.askIds) turn.answer(id);
  turn.progress('background');
}

function report(turn: TurnHandle, status: RowStatus, pending: unknown): void {
  if (status === 'running') turn.busy('background');
  else if (status === 'asking') ask(turn, pending);
  else if (status === 'idle') turn.idle();
  else {
    if (status === 'ended_asking') turn.ask('question', { holdMs: EVENTS_WAIT_MS });
    turn.complete({ holdMs: EVENTS_WAIT_MS });
  }
}

/** With its request's id, this is the same ask as the one in another tab's events. */
function ask(turn: TurnHandle, pending: unknown): void {
  const id = textAt(pending, 'request_id') || undefined;
  turn.ask(reasonForTool(dig(pending, 'tool_name')), { id, holdMs: id ? undefined : EVENTS_WAIT_MS });
}
