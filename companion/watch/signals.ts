/**
 * Turns the state of one session into signals. Each change sends the newest turn whole, under ids and times from the
 * agent's own records. The reducer ignores what it knows, so a restart of either side loses and doubles nothing.
 */
import { MAX_ID_LENGTH, MAX_LISTED_ASKS, MAX_TITLE_LENGTH } from '../../lib/messages/limits';
import type { Signal } from '../../lib/messages/signals';
import type { Evidence, Provenance } from '../../lib/model/observation';
import type { AgentAsk, AgentTurn, SessionState, TurnEnd } from '../../lib/providers/shared/agent/types';

export interface Baseline {
  /** An ask from before this time is shown, but not announced. */
  connectedAt: number;
  /** A turn that ended before this time is history. */
  historyBefore: number;
  /** When the receiver, which holds the session's turn as open, last heard of it. */
  openAsOf?: number;
}

type Report = Evidence & Partial<Provenance> & Pick<Provenance, 'at'>;

function toId(id: string): string {
  return id.replace(/[^\x21-\x7e]/g, '_').slice(0, MAX_ID_LENGTH) || '_';
}

function toName(text: string | undefined): string | undefined {
  return (
    text
      ?.replace(/[\s\p{Cc}]+/gu, ' ')
      .trim()
      .slice(0, MAX_TITLE_LENGTH)
      .toWellFormed() || undefined
  );
}

function endEvidence({ outcome }: TurnEnd): Evidence {
  if (outcome?.kind === 'stopped') return { kind: 'stop' };
  if (outcome?.kind === 'failed') return { kind: 'fail', reason: outcome.reason, resetAt: outcome.resetAt };
  if (outcome?.kind === 'completed') return { kind: 'complete', truncated: outcome.truncated };
  return { kind: 'break', cause: 'closed', graceMs: 0 };
}

function describe(thread: string, { title, cwd, turn }: SessionState): Signal {
  const ask = turn?.asks.at(-1);
  const tool = toName(ask?.tool);
  return {
    kind: 'describe',
    thread,
    title: toName(title),
    project: toName(cwd?.split(/[/\\]/).findLast(Boolean)),
    askingTool: tool === undefined ? undefined : { askId: ask?.id && toId(ask.id), name: tool },
  };
}

function fingerprint({ life, unreadable, turn, title, cwd }: SessionState): string {
  return JSON.stringify([
    life,
    !unreadable,
    title,
    cwd,
    turn?.ids,
    turn?.activity,
    turn?.asks,
    turn?.end,
    turn?.cutOff,
  ]);
}

export class SessionSignals {
  readonly #thread: string;
  readonly #baseline: Baseline;
  #lastState: string | undefined;
  /** The receiver holds a turn as open, so whatever became of it is news. */
  #isOpen: boolean;
  #reported: Pick<AgentTurn, 'ids' | 'startedAt'> | undefined;
  /** Undefined until the first report. */
  #reportedAsks: AgentAsk[] | undefined;
  /** The reducer takes an end that is dated before an answer for a pause, so nothing is dated before this. */
  #answeredAt: number;

  constructor(thread: string, baseline: Baseline) {
    this.#thread = thread;
    this.#baseline = baseline;
    this.#isOpen = baseline.openAsOf !== undefined;
    this.#answeredAt = baseline.openAsOf ?? 0;
  }

  /** Undefined when there is nothing to say. */
  next(state: SessionState, now: number): Signal[] | undefined {
    const isFirst = this.#lastState === undefined;
    if (fingerprint(state) === this.#lastState) return undefined;
    this.#lastState = fingerprint(state);
    const { turn } = state;
    // A file that was cut short may end in an earlier turn.
    const wentBack = turn && this.#reported && turn.startedAt < this.#reported.startedAt && !this.#isReported(turn);
    const reports = turn && !wentBack ? this.#ofTurn(state, turn, now) : this.#ofNoTurn(state, now);
    if (reports.length === 0) return isFirst ? undefined : [];
    const thread = this.#thread;
    const evidence = reports.map((report) => ({ source: 'record' as const, ids: [], ...report, thread }));
    return [...evidence, describe(thread, state)];
  }

  #isReported({ ids }: AgentTurn): boolean {
    return ids.some((id) => this.#reported?.ids.includes(id));
  }

  #ofNoTurn({ life, unreadable }: SessionState, now: number): Report[] {
    if (!this.#isOpen && !unreadable) return life === 'alive' ? [this.#idle(now)] : [];
    const cause = unreadable || life === 'alive' ? 'unsupported' : life === 'quit' ? 'quit' : 'process_exit';
    return [...this.#closeAsks([], now), { kind: 'break', cause, source: 'file', at: now }];
  }

  /** Gives an idle session its row. Requested at no time at all, it can end no turn that the receiver knows of. */
  #idle(at: number): Report {
    return { kind: 'idle', at, occurredAt: at, requestedAt: 0 };
  }

  #ofTurn(state: SessionState, turn: AgentTurn, now: number): Report[] {
    const { life } = state;
    const isOver = turn.end !== undefined || turn.cutOff === true || life !== 'alive';
    const lastAt = turn.end?.at ?? turn.activity.at;
    if (isOver && !this.#isOpen && !this.#isReported(turn) && lastAt < this.#baseline.historyBefore) {
      return life === 'alive' ? [this.#idle(lastAt)] : [];
    }
    this.#isOpen = !isOver;
    this.#reported = { ids: turn.ids, startedAt: turn.startedAt };
    const ids = turn.ids.map(toId);
    const reports = isOver || state.unreadable ? this.#ofEndedTurn(state, turn, now) : this.#ofOpenTurn(turn, now);
    return reports.map((report) => ({ source: turn.source, ids, ...report }));
  }

  #start({ startedAt }: AgentTurn): Report[] {
    // `busy` is for a turn that the receiver knows only from history, or has marked as not watched.
    return [
      { kind: 'send', phase: 'thinking', at: startedAt },
      { kind: 'busy', at: startedAt },
    ];
  }

  #ofOpenTurn(turn: AgentTurn, now: number): Report[] {
    const { asks, activity } = turn;
    if (asks.length > 0 && asks.every(({ at }) => at < this.#baseline.connectedAt)) {
      this.#reportedAsks = asks;
      return asks.map((ask) => ({ ...this.#ask(ask), source: 'record', occurredAt: ask.at }));
    }
    // Agents write nothing while a reply streams, so the short silence of `streaming` is never theirs.
    const { at, phase = 'thinking', detail } = activity;
    // Later work would close an ask that has no id.
    const isSafe = asks.every((ask) => ask.id !== undefined || at < ask.at);
    const work: Report[] = isSafe ? [{ kind: 'progress', phase, detail, at }] : [];
    return [...this.#start(turn), ...this.#closeAsks(asks, now), ...work, ...asks.map((ask) => this.#ask(ask))];
  }

  #ofEndedTurn({ life }: SessionState, turn: AgentTurn, now: number): Report[] {
    const start = this.#start(turn);
    if (turn.end) {
      const lateAsks = life === 'alive' ? turn.asks : [];
      const answers = this.#closeAsks(lateAsks, Math.max(turn.end.at, this.#answeredAt));
      const end = { ...endEvidence(turn.end), at: Math.max(turn.end.at, this.#answeredAt) };
      return [...start, ...answers, end, ...lateAsks.map((ask) => this.#ask(ask))];
    }
    if (life === 'alive' && !turn.cutOff) {
      return [...start, ...this.#closeAsks([], now), { kind: 'break', cause: 'unsupported', source: 'file', at: now }];
    }
    const cause = life === 'crashed' && !turn.cutOff ? 'process_exit' : 'quit';
    return [...start, { kind: 'break', cause, source: 'process', at: now }];
  }

  #ask({ id, reason, at, holdMs }: AgentAsk): Report {
    if (id !== undefined) return { kind: 'ask', id: toId(id), reason, holdMs, at };
    // From a record, it is taken for any ask that is open already.
    return { kind: 'ask', reason, source: 'record', at: Math.max(at, this.#answeredAt + 1) };
  }

  #closeAsks(open: AgentAsk[], time: number): Report[] {
    const before = this.#reportedAsks;
    this.#reportedAsks = open;
    const closed = before?.filter((ask) => !open.some(({ id }) => id === ask.id));
    // An ask with no id may be one that the receiver knows by an id.
    const isUncertain = open.some(({ id }) => id === undefined) || open.length > MAX_LISTED_ASKS;
    if (closed?.length === 0 || isUncertain) return [];
    const at = Math.max(time, ...(closed ?? []).map((ask) => ask.at));
    this.#answeredAt = Math.max(this.#answeredAt, at);
    return [{ kind: 'asks_listed', open: open.flatMap(({ id }) => (id === undefined ? [] : toId(id))), at }];
  }
}
