/** The facts kept about a thread. A state is never among them: `conclude` works it out whenever it is read. */
import { withFingerprints } from './fingerprints';
import type { BreakCause, Observation } from './observation';
import type { AskReason, FailureReason, Phase, Source, WorkDetail } from './vocabulary';

/** When something was seen, and by which source. */
export interface Stamp {
  at: number;
  source: Source;
  undated?: boolean;
}

export interface Ask extends Stamp {
  id: string | null;
  /** Tells this ask from the turn's others, and stays when a marker's ask merges into the wire's. */
  serial: number;
  reason: AskReason;
  closesOnWork: boolean;
  expiresAt: number | null;
  holdMs: number;
  /** Found in history, on a turn never seen running. */
  baseline: boolean;
}

export interface Turn {
  key: string;
  ids: string[];
  startedAt: number;
  /** It began with a send that a tab saw. */
  sent: boolean;
  /** False for a baseline, which is known from history alone. */
  seenRunning: boolean;
  /** The traffic was recognised beyond the send, so markers neither start nor end it. */
  wired: boolean;
  /** A running marker is on the page. */
  marked: boolean;
  /** Documents that receive its traffic now. */
  carriers: string[];
  /** Documents that had its traffic and have not yet drawn its end: their markers may be catching up. */
  behind: string[];
  phase: Phase;
  activity: Stamp;
  /** Counts the times that the activity moved or an ask was answered, to tell one silence from the next. */
  activityCount: number;
  position: number | null;
  handOffs: string[];
  outlivesTab?: boolean;
  detail?: WorkDetail;
  /** Its unread traffic stopped then, and has not resumed. */
  quiet?: Stamp;
  asks: Ask[];
  askCount: number;
  closedAsks: string[];
  /** Fingerprints of the ids that left `closedAsks`. */
  evictedAsks?: string;
  /** When the last open ask closed. */
  answeredAt: number | null;
  /** When the present spell of waiting began, and the length of the earlier ones. */
  askedAt: number | null;
  waitedMs: number;
  completion: (Stamp & { holdMs: number; truncated?: boolean }) | null;
  contradiction: Stamp | null;
  failure: (Stamp & { reason: FailureReason; resetAt: number | null; graceMs: number }) | null;
  stop: Stamp | null;
  /** `wasLost`: its tab had frozen or crashed before the user closed or reloaded it. */
  break: (Stamp & { cause: BreakCause; graceMs: number | null; wasLost?: boolean }) | null;
}

export interface Thread {
  turn: Turn | null;
  /** The ids of earlier turns, newest first, by which their late events are known. */
  past: { key: string; ids: string[] }[];
  /** Fingerprints of the first ids of the turns that left `past`. */
  evictedTurns?: string;
}

export const EMPTY_THREAD: Thread = { turn: null, past: [] };

const MAX_PAST_TURNS = 24;
const MAX_REMEMBERED = 64;

/** A replay names a turn by the provider's first ids for it, which follow the send's own. */
const FINGERPRINTS_PER_TURN = 3;

export function stampOf({ at, source, undated }: Observation): Stamp {
  return undated ? { at, source, undated } : { at, source };
}

/** Adds to a bounded list. When full it drops from the middle: the first members name the turn, the last are in use. */
export function remember(list: string[], ...additions: string[]): string[] {
  if (additions.every((addition) => list.includes(addition))) return list;
  const all = [...new Set([...list, ...additions])];
  const half = MAX_REMEMBERED / 2;
  return all.length > MAX_REMEMBERED ? [...all.slice(0, half), ...all.slice(-half)] : all;
}

export function without(list: string[], member: string): string[] {
  return list.filter((other) => other !== member);
}

/** A turn of which nothing is known but its ids. */
export function blankTurn(observation: Observation): Turn {
  return {
    key: observation.ids[0] ?? `turn-${observation.at}`,
    ids: remember([], ...observation.ids),
    startedAt: observation.at,
    sent: false,
    seenRunning: false,
    wired: false,
    marked: false,
    carriers: [],
    behind: [],
    phase: 'streaming',
    activity: stampOf(observation),
    activityCount: 0,
    position: null,
    handOffs: [],
    asks: [],
    askCount: 0,
    closedAsks: [],
    answeredAt: null,
    askedAt: null,
    waitedMs: 0,
    completion: null,
    contradiction: null,
    failure: null,
    stop: null,
    break: null,
  };
}

export function withPastTurn(thread: Thread, { key, ids }: Pick<Turn, 'key' | 'ids'>): Thread {
  const past = [{ key, ids }, ...thread.past];
  const evicted = past.splice(MAX_PAST_TURNS).flatMap((older) => older.ids.slice(0, FINGERPRINTS_PER_TURN));
  return {
    ...thread,
    past,
    ...(evicted.length > 0 && { evictedTurns: withFingerprints(thread.evictedTurns, evicted) }),
  };
}

export function withNewTurn(thread: Thread, turn: Turn): Thread {
  return { ...(thread.turn ? withPastTurn(thread, thread.turn) : thread), turn };
}

/** The stop or failure that holds at `now`. A failure that the page may yet retry is none. */
export function stopOrFailure(turn: Turn, now: number): Stamp | null {
  const failed = turn.failure && (turn.failure.graceMs === 0 || now >= turn.failure.at + turn.failure.graceMs);
  return turn.stop ?? (failed ? turn.failure : null);
}

export function endOf(turn: Turn, now: number): Stamp | null {
  return stopOrFailure(turn, now) ?? turn.completion;
}

export function isOpen(turn: Turn, now: number): boolean {
  return turn.seenRunning && endOf(turn, now) === null;
}

/** A hand-off, research, a cloud task and a server's agent go on with no tab. */
export function outlivesTab(turn: Turn): boolean {
  return turn.outlivesTab === true || turn.handOffs.length > 0 || turn.phase === 'background';
}

/** When its reply stopped arriving, unless better evidence says that it still runs. */
export function quietOf(turn: Turn): Stamp | null {
  return turn.wired || turn.marked ? null : (turn.quiet ?? null);
}
