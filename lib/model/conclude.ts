/** Works out a state from a thread's facts and the time. Nothing here can yield `completed` without a completion. */
import { openAsks, releasedAt } from './asks';
import { awakeFor, backOnlineAfter, type Clocks, offlineSince, silenceEnds } from './clocks';
import { type Ask, outlivesTab, quietOf, type Stamp, type Thread, type Turn } from './thread';
import {
  type AlertKind,
  type Attention,
  type Confidence,
  type Detail,
  isExplicitSource,
  type Reason,
  type Source,
  type State,
} from './vocabulary';

export interface Conclusion {
  state: State;
  reason: Reason | null;
  detail: Detail | null;
  confidence: Confidence;
  source: Source;
  /** The attention that it is due while nobody has seen it. */
  attention: Attention;
  /** Identifies what happened, so that it alerts once. New work changes it, so a second stall alerts again. */
  event: string | null;
  /** What to announce, and from when. Null for what raises no alert. */
  alert: { kind: AlertKind; at: number } | null;
  turnId: string | null;
  activityAt: number | null;
  /** When the state began. */
  since: number | null;
  resetAt: number | null;
  /** The silence that gives, or gave, `stalled`. */
  stallAfterMs: number | null;
  /** When this conclusion stops holding, if nothing more is seen. */
  deadline: number | null;
}

const NEVER = Number.POSITIVE_INFINITY;

/** The same as the default for an unanswered ask. */
const LOST_EXPIRES_AFTER_MS = 24 * 60 * 60 * 1000;

const NO_EVIDENCE: Conclusion = {
  state: 'unknown',
  reason: 'no_evidence',
  detail: null,
  confidence: 'fallback',
  source: 'heuristic',
  attention: 'none',
  event: null,
  alert: null,
  turnId: null,
  activityAt: null,
  since: null,
  resetAt: null,
  stallAfterMs: null,
  deadline: null,
};

export function confidenceOf({ source, undated }: Omit<Stamp, 'at'>): Confidence {
  if (undated || source === 'file') return 'fallback';
  return isExplicitSource(source) ? 'explicit' : 'inferred';
}

/** A conclusion that the facts support from `from` until `until`. */
interface Candidate {
  from: number;
  until: number;
  conclusion: Conclusion;
}

type Fields = Partial<Conclusion> & Pick<Conclusion, 'state'>;

function candidate(turn: Turn, stamp: Stamp, fields: Fields, from = -NEVER, until = NEVER): Candidate {
  const basis = { confidence: confidenceOf(stamp), source: stamp.source, activityAt: stamp.at, since: stamp.at };
  return { from, until, conclusion: { ...NO_EVIDENCE, reason: null, turnId: turn.key, ...basis, ...fields } };
}

function alerting(turn: Turn, name: string, kind: AlertKind, at: number): Partial<Conclusion> {
  const attention = kind === 'needs_you' ? 'user_action' : kind === 'blocked' ? 'urgent_recovery' : 'informational';
  return { attention, event: `${turn.key} ${name}`, alert: { kind, at } };
}

function expired(turn: Turn, found: Candidate, at: number, state: State): Candidate {
  const { source, activityAt, resetAt } = found.conclusion;
  return candidate(turn, { at, source }, { state, reason: 'expired', confidence: 'inferred', activityAt, resetAt }, at);
}

/** A candidate that lasts until `at`, then the one that it expires into. */
function expiring(turn: Turn, found: Candidate, at: number, state: State): Candidate[] {
  return [{ ...found, until: at }, expired(turn, found, at, state)];
}

function stopped(turn: Turn): Candidate[] {
  return turn.stop ? [candidate(turn, turn.stop, { state: 'inactive', reason: 'stopped' })] : [];
}

function failed(turn: Turn, clocks: Clocks): Candidate[] {
  if (!turn.failure || !turn.seenRunning) return [];
  const { reason, graceMs } = turn.failure;
  const since = turn.failure.at + graceMs;
  // A reset time that had already passed must not hide the failure.
  const resetAt = turn.failure.resetAt !== null && turn.failure.resetAt > since ? turn.failure.resetAt : null;
  const fields: Fields = {
    state: 'blocked',
    reason,
    since,
    resetAt,
    ...alerting(turn, `failed ${turn.activityCount}`, 'blocked', since),
  };
  const found = candidate(turn, turn.failure, fields, graceMs > 0 ? since : -NEVER);
  const expiresAt = awakeFor(since, clocks.expireAfterMs.blocked, clocks.gaps);
  const reset = resetAt === null ? [] : [expired(turn, found, resetAt, 'inactive')];
  return [...reset, ...expiring(turn, found, expiresAt, 'unknown')];
}

function askName({ serial }: Ask): string {
  return `ask ${serial}`;
}

/** The events of the asks that were open in `before` and are closed in `after`. They cannot come again. */
export function closedAskEvents(before: Turn, after: Turn): string[] {
  const closed = before.asks.filter(({ serial }) => !after.asks.some((ask) => ask.serial === serial));
  return closed.map((ask) => `${before.key} ${askName(ask)}`);
}

function asked(turn: Turn, clocks: Clocks, now: number): Candidate[] {
  const ask = openAsks(turn, now).at(-1);
  if (!ask) return [];
  const asking = alerting(turn, askName(ask), 'needs_you', ask.at + ask.holdMs);
  const fields: Fields = { state: 'waiting_for_user', reason: ask.reason, ...asking };
  const found = candidate(turn, ask, ask.baseline ? { ...fields, alert: null } : fields);
  const expiresAt = awakeFor(ask.at, clocks.expireAfterMs.waiting_for_user, clocks.gaps);
  return expiring(turn, found, expiresAt, 'unknown').map((each) => ({
    ...each,
    until: Math.min(each.until, ask.expiresAt ?? NEVER),
  }));
}

function baseline(turn: Turn): Candidate[] {
  if (turn.seenRunning) return [];
  if (turn.break?.cause === 'unsupported')
    return [candidate(turn, turn.break, { state: 'unknown', reason: 'unsupported', confidence: 'fallback' })];
  return [candidate(turn, turn.activity, { state: 'inactive' })];
}

function completed(turn: Turn, clocks: Clocks): Candidate[] {
  const { completion, contradiction } = turn;
  if (!completion) return [];
  const finished = alerting(turn, `completed ${turn.activityCount}`, 'finished', completion.at + completion.holdMs);
  const expiresAt = awakeFor(completion.at, clocks.expireAfterMs.completed, clocks.gaps);
  if (contradiction) {
    // It keeps the completion's event, so that an unseen one stays on the badge, but no longer announces it.
    const doubted = candidate(turn, contradiction, {
      ...finished,
      state: 'unknown',
      reason: 'contradictory',
      alert: null,
    });
    return expiring(turn, doubted, expiresAt, 'unknown');
  }
  const detail = completion.truncated ? 'truncated' : null;
  return expiring(
    turn,
    candidate(turn, completion, { state: 'completed', detail, ...finished }),
    expiresAt,
    'inactive',
  );
}

function stallsAt(turn: Turn, clocks: Clocks): number {
  return silenceEnds(Math.max(turn.activity.at, releasedAt(turn)), clocks.stallAfterMs[turn.phase], clocks.gaps);
}

/** The network is down, and went down before the turn's silence was up. */
function stallsInOutage(turn: Turn, clocks: Clocks): boolean {
  return stallsAt(turn, clocks) > (offlineSince(clocks.gaps) ?? NEVER);
}

/** Named by the last work, so that a connection that keeps breaking with no work in between is announced once. */
function lostName({ activityCount }: Turn): string {
  return `lost ${activityCount}`;
}

/** The event of a turn that the user had left in `before`, and that is watched again in `after`. */
export function rejoinedEvent(before: Turn, after: Turn): string | null {
  const wasLeft = (before.break?.cause === 'left' || before.break?.cause === 'tab_closed') && !before.break.wasLost;
  return wasLeft && !after.break ? `${before.key} ${lostName(before)}` : null;
}

function lost(turn: Turn, clocks: Clocks): Candidate[] {
  const broken = turn.break;
  // A running marker that went with no end marker says less than the reply that stopped arriving.
  if (!broken || (broken.source === 'page' && quietOf(turn))) return [];
  const brokenAt = Math.max(broken.at, releasedAt(turn));
  const afterGrace = brokenAt + (broken.graceMs ?? clocks.graceMs.reconnect);
  const since = (at: number): Partial<Conclusion> => ({
    since: at,
    activityAt: turn.activity.at,
    confidence: 'inferred',
  });
  const lostTrack = (at: number): Partial<Conclusion> => alerting(turn, lostName(turn), 'lost_track', at);
  const unknown = (reason: Reason, at: number): Candidate[] => {
    const found = candidate(turn, broken, { state: 'unknown', reason, ...since(at), ...lostTrack(at) }, at);
    return expiring(turn, found, awakeFor(at, LOST_EXPIRES_AFTER_MS, clocks.gaps), 'unknown');
  };
  const backAt = backOnlineAfter(broken.at, clocks.gaps);

  const unannounced = (reason: Reason, from: number, until = NEVER): Candidate =>
    // It has its event already, so that it can be dismissed.
    candidate(turn, broken, { state: 'unknown', reason, ...since(from), event: lostTrack(from).event }, from, until);

  switch (broken.cause) {
    case 'left':
    case 'tab_closed': {
      const reason = broken.cause === 'left' || outlivesTab(turn) ? 'detached' : 'tab_closed';
      const stalledAt = stallsAt(turn, clocks);
      // Leaving a turn that was already lost or stalled, as quitting does, must not take its attention away.
      if (broken.wasLost) return unknown(reason, broken.at);
      if (stalledAt <= broken.at) return [];
      const leftAt = broken.cause === 'left' ? afterGrace : broken.at;
      if (!outlivesTab(turn) || stallsInOutage(turn, clocks)) return [unannounced(reason, leftAt)];
      const announcedAt = Math.max(leftAt, stalledAt);
      return [unannounced(reason, leftAt, announcedAt), ...unknown(reason, announcedAt)];
    }
    case 'quit':
      return [unannounced('process_exit', broken.at)];
    case 'tab_asleep':
    case 'tab_crashed':
    case 'over_limit':
    case 'unsupported':
    case 'process_exit':
      return unknown(broken.cause, broken.at);
    case 'closed':
    case 'network': {
      // A turn that had stalled before the outage keeps that attention.
      if (backAt === NEVER) return stallsInOutage(turn, clocks) ? [unannounced('offline', afterGrace)] : [];
      if (backAt !== null) return unknown('offline', Math.max(brokenAt, backAt) + clocks.graceMs.offline);
      if (broken.cause === 'closed') return unknown('no_result', afterGrace);
      const blocked = alerting(turn, `network ${turn.activityCount}`, 'blocked', afterGrace);
      const fields: Fields = { state: 'blocked', reason: 'network', ...since(afterGrace), ...blocked };
      const expiresAt = awakeFor(afterGrace, clocks.expireAfterMs.blocked, clocks.gaps);
      return expiring(turn, candidate(turn, broken, fields, afterGrace), expiresAt, 'unknown');
    }
  }
}

function wentQuiet(turn: Turn, clocks: Clocks): Candidate[] {
  const quiet = quietOf(turn);
  if (!quiet) return [];
  const fields: Fields = {
    state: 'stalled',
    reason: 'went_quiet',
    activityAt: turn.activity.at,
    ...alerting(turn, `quiet ${turn.activityCount}`, 'went_quiet', quiet.at),
  };
  const expiresAt = awakeFor(quiet.at, clocks.expireAfterMs.stalled, clocks.gaps);
  return expiring(turn, candidate(turn, quiet, fields), expiresAt, 'unknown');
}

/** A connection can look open through an outage. Nothing is announced until the network is back. */
function offline(turn: Turn, clocks: Clocks): Candidate[] {
  const since = offlineSince(clocks.gaps);
  if (since === null || !stallsInOutage(turn, clocks)) return [];
  const at = Math.max(since, turn.activity.at, releasedAt(turn)) + clocks.graceMs.reconnect;
  const fields: Fields = { state: 'unknown', reason: 'offline', activityAt: turn.activity.at };
  return [candidate(turn, { at, source: 'lifecycle' }, fields, at)];
}

function silent(turn: Turn, clocks: Clocks): Candidate[] {
  const at = stallsAt(turn, clocks);
  // A break or a failure in its grace is about to say more than "stalled" could.
  const setback = turn.break ?? turn.failure;
  if (setback && setback.at < at) return [];
  const fields: Fields = {
    state: 'stalled',
    reason: 'silence_timeout',
    activityAt: turn.activity.at,
    stallAfterMs: clocks.stallAfterMs[turn.phase],
    ...alerting(turn, `stalled ${turn.activityCount}`, 'stalled', at),
  };
  const found = candidate(turn, { at, source: 'heuristic' }, fields, at);
  return expiring(turn, found, awakeFor(at, clocks.expireAfterMs.stalled, clocks.gaps), 'unknown');
}

function running(turn: Turn, clocks: Clocks): Candidate {
  const stallAfterMs = clocks.stallAfterMs[turn.phase];
  const detail = turn.failure ? 'retrying' : (turn.detail ?? (turn.phase === 'background' ? 'background' : null));
  return candidate(turn, turn.activity, { state: 'running', detail, since: turn.startedAt, stallAfterMs });
}

export function conclude({ turn }: Pick<Thread, 'turn'>, now: number, clocks: Clocks): Conclusion {
  if (!turn) return NO_EVIDENCE;
  const byPrecedence = [
    ...stopped(turn),
    ...failed(turn, clocks),
    ...asked(turn, clocks, now),
    ...baseline(turn),
    ...completed(turn, clocks),
    ...lost(turn, clocks),
    ...wentQuiet(turn, clocks),
    ...offline(turn, clocks),
    ...silent(turn, clocks),
  ];
  let overtakenAt = NEVER;
  let holding = running(turn, clocks);
  for (const found of byPrecedence) {
    if (found.from <= now && now < found.until) {
      holding = found;
      break;
    }
    if (now < found.from) overtakenAt = Math.min(overtakenAt, found.from);
  }
  const deadline = Math.min(overtakenAt, holding.until);
  return { ...holding.conclusion, deadline: deadline === NEVER ? null : deadline };
}
