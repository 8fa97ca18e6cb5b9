/** Reads what any other tool says through `turnwatch report`. */
import { ASK_REASONS, FAILURE_REASONS } from '../../../model/vocabulary';
import type { Outcome } from '../../types';
import { dig, textAt } from '../json';
import { COMPLETED, failed, STOPPED } from '../outcome';
import { EventLog, eventSessions } from './event-log';
import { noteWork, startTurn } from './turn';
import type { AgentTurn, SessionReader } from './types';

export const REPORT_EVENTS = ['send', 'progress', 'ask', 'answer', 'complete', 'fail', 'stop'] as const;

/** Hooks run side by side, so one that comes this soon after an end is still part of that turn. */
const TRAILING_MS = 2000;

class ReportLog extends EventLog {
  /** The turn began with `send`. From a tool that has no such hook, each end is that of a new turn. */
  #wasSent = false;

  protected readEvent(event: object, at: number): boolean {
    const kind = REPORT_EVENTS.find((known) => known === dig(event, 'kind'));
    const reason = dig(event, 'reason');
    this.title = textAt(event, 'title') ?? this.title;
    switch (kind) {
      case 'send':
        this.#start(at);
        this.#wasSent = true;
        this.knowsTurn = true;
        break;
      case 'progress':
        this.#resume(this.#trails(at) ? this.turn : this.#openTurn(at), at);
        break;
      case 'answer':
        this.#resume(this.turn, at);
        break;
      case 'ask':
        this.#openTurn(at).asks = [
          { id: `ask-${at}`, at, reason: ASK_REASONS.find((known) => known === reason) ?? 'permission' },
        ];
        break;
      case 'complete':
        this.#end(at, COMPLETED);
        break;
      case 'fail':
        this.#end(at, failed(FAILURE_REASONS.find((known) => known === reason) ?? 'execution'));
        break;
      case 'stop':
        this.#end(at, STOPPED);
    }
    return kind !== undefined;
  }

  #trails(at: number): boolean {
    return this.turn?.end !== undefined && at - this.turn.end.at < TRAILING_MS;
  }

  #start(at: number): AgentTurn {
    this.#wasSent = false;
    this.turn = startTurn(`turn-${at}`, at, 'hook');
    return this.turn;
  }

  #openTurn(at: number): AgentTurn {
    return this.turn && !this.turn.end ? this.turn : this.#start(at);
  }

  #resume(turn: AgentTurn | undefined, at: number): void {
    if (!turn || turn.end) return;
    turn.asks = [];
    noteWork(turn, at);
  }

  #end(at: number, outcome: Outcome): void {
    const turn = this.turn && (this.#wasSent || this.#trails(at)) ? this.turn : this.#openTurn(at);
    turn.asks = [];
    const earlier = turn.end?.outcome?.kind;
    if (earlier === undefined || (earlier === 'completed' && outcome.kind !== earlier)) turn.end = { at, outcome };
  }
}

export const readReports: SessionReader = (system) => eventSessions(system, () => new ReportLog());
