/** The account's sessions, as the list and its watch stream tell of them: a status each, with no turn ids. */
import { BoundedMap } from '../../shared/bounded';
import { dig, textAt, timeAt } from '../../shared/json';
import type { Connection, Page, TurnHandle } from '../../types';
import { sessionThreadId } from '../site';
import { reasonForTool } from './payload';

const MAX_SESSIONS = 500;
const WARMING_TITLE = '__warming__';

/** Another tab may have the session's own events, which tell a failure or a Stop from a finish. They go first. */
const EVENTS_WAIT_MS = 3000;

type Standing = 'running' | 'asking' | 'finished' | 'ended_asking' | 'idle';

/** A stretch of work that was seen to begin. Its id keeps its end from touching a later turn. */
interface Spell {
  id: string;
  standing: Standing;
  /** The open asks that this page has reported. */
  askIds: string[];
}

function standingOf(row: unknown): Standing | undefined {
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
  private readonly spells = new BoundedMap<string, Spell>(MAX_SESSIONS);

  /** `hasEvents` says whether the page reads a session's own events, which then speak for it alone. */
  constructor(
    private readonly page: Page,
    private readonly hasEvents: (threadId: string) => boolean,
  ) {}

  /** Takes over a running turn whose own events the page no longer reads. */
  adopt(threadId: string, turn: TurnHandle, askIds: string[]): void {
    const spell: Spell = { id: crypto.randomUUID(), standing: askIds.length > 0 ? 'asking' : 'running', askIds };
    this.spells.set(threadId, spell);
    turn.alias(spell.id);
    turn.busy('background');
    turn.release();
  }

  /** `mayBegin` is false where a session that is not yet followed could be a chat's sandbox. */
  row(connection: Connection, row: unknown, { live, mayBegin }: { live: boolean; mayBegin: boolean }): void {
    const threadId = sessionThreadId(textAt(row, 'id'));
    const title = textAt(row, 'title');
    if (!threadId || title === WARMING_TITLE) return;
    const standing = standingOf(row);
    const isFollowed = this.spells.has(threadId) || (mayBegin && (standing === 'running' || standing === 'asking'));
    const hasEvents = this.hasEvents(threadId);
    if (title && (isFollowed || hasEvents)) this.page.describe(threadId, { title });
    if (hasEvents) this.spells.delete(threadId);
    else if (isFollowed && standing) {
      const turn = live ? connection.turn(threadId) : connection.record(threadId);
      this.follow(threadId, turn, standing, row);
    }
  }

  private follow(threadId: string, turn: TurnHandle, standing: Standing, row: unknown): void {
    const known = this.spells.get(threadId);
    const pending = standing === 'asking' ? dig(row, 'external_metadata', 'pending_action') : undefined;
    const askId = textAt(pending, 'request_id');
    if (standing === known?.standing && (!askId || known.askIds.includes(askId))) return;
    const spell: Spell = { id: known?.id ?? crypto.randomUUID(), standing, askIds: askId ? [askId] : [] };
    if (standing === 'finished' || standing === 'ended_asking') this.spells.delete(threadId);
    else this.spells.set(threadId, spell);

    turn.alias(spell.id);
    if (standing === 'asking') turn.dated(timeAt(row, 'updated_at'));
    if (known?.standing === 'asking') closeAsks(turn, known);
    report(turn, standing, pending);
    turn.release();
  }
}

/** Progress closes an ask that had no id. Those that only another tab knows are that tab's to close. */
function closeAsks(turn: TurnHandle, spell: Spell): void {
  for (const id of spell.askIds) turn.answer(id);
  turn.progress('background');
}

function report(turn: TurnHandle, standing: Standing, pending: unknown): void {
  if (standing === 'running') turn.busy('background');
  else if (standing === 'asking') ask(turn, pending);
  else if (standing === 'idle') turn.idle();
  else {
    if (standing === 'ended_asking') turn.ask('question', { holdMs: EVENTS_WAIT_MS });
    turn.complete({ holdMs: EVENTS_WAIT_MS });
  }
}

/** With its request's id, this is the same ask as the one in another tab's events. */
function ask(turn: TurnHandle, pending: unknown): void {
  const id = textAt(pending, 'request_id') || undefined;
  turn.ask(reasonForTool(dig(pending, 'tool_name')), { id, holdMs: id ? undefined : EVENTS_WAIT_MS });
}
