/** The account's sessions, from the list and its watch stream: a status each, with no turn ids. */
import { BoundedMap, MAX_LIVE_TURNS } from '../../shared/bounded';
import { dig, lookUp, textAt, timeAt } from '../../shared/json';
import { failed, STOPPED } from '../../shared/outcome';
import type { AskOptions, Connection, Outcome, Page, TurnHandle } from '../../types';
import { sessionThreadId } from '../site';
import { reasonForTool } from './payload';
import { isBlockedAfterTurn, type RowStatus, statusOf } from './row';

const WARMING_TITLE = '__warming__';
/** Another tab may have the session's own events, which tell a Stop from a failure and give its reason. They go first. */
const EVENTS_WAIT_MS = 3000;
/** A session stays `blocked` for as long as nobody replies. After this long it is not shown as waiting. */
const RECENT_MS = 24 * 60 * 60_000;

/** A session is kept for a week, so no tab can be waiting for an older end. */
const KEPT_MS = 7 * RECENT_MS;
/** Its id keeps a question that the user has seen from coming back with each load of the list. */
export const FINAL_QUESTION: AskOptions = { id: 'final-question', closesOnWork: true, holdMs: EVENTS_WAIT_MS };

const COMPLETED: Outcome = { kind: 'completed', holdMs: EVENTS_WAIT_MS };
const OUTCOMES: Partial<Record<RowStatus, Outcome>> = {
  completed: COMPLETED,
  ended_asking: COMPLETED,
  failed: failed('execution', { graceMs: EVENTS_WAIT_MS }),
  archived: STOPPED,
};

interface Listed {
  status: RowStatus;
  /** Our id for a turn that the list showed open. It keeps that turn's end from touching a later one. */
  turnId?: string;
  /** The open asks that this page has reported. */
  askIds: string[];
}

/** `canAdd` is false where a session that is not yet followed could be a chat's sandbox. */
export interface RowSource {
  connection: Connection;
  isLive: boolean;
  canAdd: boolean;
}

/** A session whose own events the page reads. They say all but whether its finished reply asks something. */
export interface OpenSession {
  statusChanged(connection: Connection, endsOnQuestion: boolean): void;
}

export class SessionList {
  readonly #page: Page;
  readonly #openSession: (threadId: string) => OpenSession | undefined;
  readonly #sessions = new BoundedMap<string, Listed>(MAX_LIVE_TURNS, {
    isLive: ({ turnId }) => turnId !== undefined,
    onOverflow: ({ turnId }, threadId) => this.#page.turn(threadId, turnId).broke('over_limit'),
  });

  constructor(page: Page, openSession: (threadId: string) => OpenSession | undefined) {
    this.#page = page;
    this.#openSession = openSession;
  }

  /** Takes over a running turn whose own events the page no longer reads. */
  adopt(threadId: string, turn: TurnHandle, askIds: string[]): void {
    const turnId = crypto.randomUUID();
    this.#sessions.set(threadId, { turnId, status: askIds.length > 0 ? 'asking' : 'running', askIds });
    turn.alias(turnId);
    turn.busy('background');
    turn.release();
  }

  row(source: RowSource, row: unknown): void {
    const threadId = sessionThreadId(textAt(row, 'id'));
    const title = textAt(row, 'title');
    const status = statusOf(row);
    if (!threadId || title === WARMING_TITLE) return;
    const known = this.#sessions.get(threadId);
    const session = this.#openSession(threadId);
    const canAdd = source.canAdd || known?.turnId !== undefined;
    const isOpen = status === 'running' || status === 'asking';
    if (title && (known || session || (canAdd && (isOpen || status === 'ended_asking')))) {
      this.#page.describe(threadId, { title });
    }
    if (!status) return;
    if (session) this.#tellOpen(source, threadId, session, isOpen ? 'idle' : status, row);
    else if (known?.turnId || (canAdd && isOpen)) this.#follow(source, threadId, status, row);
    else if (!isOpen && status !== known?.status) this.#foundEnded(source, threadId, status, row);
  }

  /** The status is kept so that the same row is not news once the user has left the session. */
  #tellOpen({ connection }: RowSource, threadId: string, session: OpenSession, status: RowStatus, row: unknown): void {
    const before = this.#sessions.get(threadId)?.status;
    this.#sessions.set(threadId, { status, askIds: [] });
    if (status === before) return;
    if (before === 'ended_asking' && status === 'archived') connection.record(threadId).stop();
    session.statusChanged(connection, isBlockedAfterTurn(row) && ageOf(row) < RECENT_MS);
  }

  #follow({ connection, isLive }: RowSource, threadId: string, status: RowStatus, row: unknown): void {
    const known = this.#sessions.get(threadId);
    const pending = status === 'asking' ? dig(row, 'external_metadata', 'pending_action') : undefined;
    const askId = textAt(pending, 'request_id');
    if (status === known?.status && (!askId || known.askIds.includes(askId))) return;
    const turnId = known?.turnId ?? crypto.randomUUID();
    const outcome = lookUp(OUTCOMES, status);
    this.#sessions.set(threadId, { status, turnId: outcome ? undefined : turnId, askIds: askId ? [askId] : [] });

    const turn = isLive ? connection.turn(threadId, turnId) : connection.record(threadId, turnId);
    if (status === 'asking') turn.dated(timeAt(row, 'updated_at'));
    if (known?.status === 'asking' || known?.status === 'ended_asking') closeAsks(turn, known);
    if (status === 'running') turn.busy('background');
    else if (status === 'asking') ask(turn, pending);
    else if (status === 'ended_asking') {
      turn.ask('question', FINAL_QUESTION);
      // That id is used up if the turn began as the answer to such a question. An ask with no id then takes its place.
      turn.recordVia(connection).ask('question', { holdMs: EVENTS_WAIT_MS });
    } else if (status === 'idle') turn.idle();
    if (outcome) turn.end(outcome);
    turn.release();
  }

  /** A session that this page did not see running. A tab that has since closed may have. */
  #foundEnded({ connection, canAdd }: RowSource, threadId: string, status: RowStatus, row: unknown): void {
    // It stopped waiting without running again: the user archived it, or marked it done.
    if (this.#sessions.get(threadId)?.status === 'ended_asking') connection.record(threadId).stop();
    this.#sessions.set(threadId, { status, askIds: [] });
    const updatedAt = timeAt(row, 'updated_at');
    const age = ageOf(row);
    const outcome = lookUp(OUTCOMES, status);
    if (!outcome || age > KEPT_MS) return;
    if (status !== 'ended_asking') connection.unwatched(threadId).end(outcome);
    else if (canAdd && age < RECENT_MS) connection.record(threadId).dated(updatedAt).ask('question', FINAL_QUESTION);
    else connection.unwatched(threadId).ask('question', FINAL_QUESTION);
  }
}

function ageOf(row: unknown): number {
  return Date.now() - (timeAt(row, 'updated_at') ?? Date.now());
}

/** Progress closes an ask that had no id. Those that only another tab knows are that tab's to close. */
function closeAsks(turn: TurnHandle, listed: Listed): void {
  for (const id of listed.askIds) turn.answer(id);
  turn.progress('background');
}

/** With its request's id, this is the same ask as the one in another tab's events. */
function ask(turn: TurnHandle, pending: unknown): void {
  const id = textAt(pending, 'request_id') || undefined;
  const tool = textAt(pending, 'tool_name');
  turn.ask(reasonForTool(tool), { id, tool, holdMs: id ? undefined : EVENTS_WAIT_MS });
}
