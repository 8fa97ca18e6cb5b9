/**
 * One Codex thread with its sub-agents. Their work and asks count as the thread's, and it finishes only when its own
 * turn has completed and none of them is at work.
 */
import type { AskReason } from '../../../model/vocabulary';
import { BoundedSet } from '../../shared/bounded';
import { OpenItems } from '../../shared/open-items';
import { failed, STOPPED } from '../../shared/outcome';
import type { Activity, Connection, Failure, Outcome, Page, TurnHandle } from '../../types';
import { type AskRequest, OpenAsks } from './asks';
import type { ThreadStatus, TurnInfo } from './protocol';

const MAX_ENDED_TURNS = 256;
/** An error comes just before the `turn/completed` that confirms it, and a status before the error that explains it. */
const FAILURE_GRACE_MS = 2000;
/** A queued message, or a sub-agent's result, may start another turn at once. */
const FOLLOW_UP_HOLD_MS = 3000;

/** What the row shows as one turn. It spans several of Codex's if the thread goes on while a sub-agent works. */
interface OpenTurn {
  handle: TurnHandle;
  asks: OpenAsks;
  /** Codex's id for it, which a send or a status does not give. */
  id?: string;
  wasSent?: boolean;
  /** The last status, or the start of the turn, said that the thread is active. */
  isActive?: boolean;
  isHandedOff?: boolean;
  hasFollowUp?: boolean;
  /** How the thread's own turn ended, while sub-agents keep it open. */
  outcome?: Outcome;
}

export class CodexThread {
  /** When its status last changed live. A record that was requested earlier is stale. */
  changedAt = 0;
  /** A record said that it has no parent. */
  isKnownRoot = false;
  readonly #page: Page;
  readonly #endedTurns = new BoundedSet<string>(MAX_ENDED_TURNS);
  /** Kept outside the turn, since a list may show a sub-agent before its parent. */
  readonly #workingAgents = new OpenItems<string, true>();
  #open: OpenTurn | undefined;
  /** It was interrupted here, and statuses until it is idle are still about that turn. */
  #isStopping = false;

  constructor(
    page: Page,
    readonly id: string,
  ) {
    this.#page = page;
  }

  get path(): string {
    return `/local/${encodeURIComponent(this.id)}`;
  }

  /** The handle of its open turn. */
  get turn(): TurnHandle | undefined {
    return this.#open?.handle;
  }

  /** True if the message opens a turn. One that is sent during a turn steers it or waits for it. */
  send(socket: Connection): boolean {
    this.changedAt = Date.now();
    this.#isStopping = false;
    if (this.#open) return false;
    this.#workingAgents.clear();
    const open = this.#begin();
    open.wasSent = true;
    open.handle.via(socket).send('thinking');
    return true;
  }

  hasEnded({ id, outcome }: TurnInfo): boolean {
    return outcome !== undefined || this.#endedTurns.has(id ?? '');
  }

  queued(): void {
    if (this.#open) this.#open.hasFollowUp = true;
  }

  /** Ends the open turn, if there is one. */
  end(connection: Connection, outcome: Outcome): void {
    if (this.#open) this.#end(this.#open.handle.via(connection), outcome);
  }

  interrupt(socket: Connection, turnId: string | undefined): void {
    if (turnId !== undefined && turnId !== this.#open?.id && this.#endedTurns.has(turnId)) return;
    this.#isStopping = true;
    this.changedAt = Date.now();
    this.#end(this.#open?.handle.via(socket) ?? socket.turn(this.id, turnId), STOPPED);
    if (turnId) this.#endedTurns.add(turnId);
  }

  progress(socket: Connection, turnId: string | undefined, activity: Activity): void {
    const open = this.#follow(turnId);
    if (!open) return;
    const turn = open.handle.via(socket);
    // The turn runs on the server, so it stays listed when its tab closes.
    if (!open.isHandedOff) turn.handOff('server', 'thinking');
    open.isHandedOff = open.isActive = true;
    turn.progress(activity);
  }

  error(socket: Connection, turnId: string | undefined, failure: Failure): void {
    this.#follow(turnId)
      ?.handle.via(socket)
      .end({ ...failure, graceMs: FAILURE_GRACE_MS });
  }

  turnCompleted(socket: Connection, { id, outcome }: TurnInfo): void {
    this.changedAt = Date.now();
    if (id !== undefined && this.#endedTurns.has(id)) return;
    if (this.#open) this.#ownTurnEnded(this.#open, this.#open.handle.via(socket), id, outcome);
    else if (outcome) {
      // It began before this page loaded, or in a tab that has closed.
      this.#end(socket.turn(this.id, id), outcome);
      socket.unwatched(this.id).end(outcome);
    }
    if (id) this.#endedTurns.add(id);
  }

  /** From a notification or a record. `idle` does not say how a turn ended, and comes just before the event that does. */
  statusChanged(connection: Connection, status: ThreadStatus, isLive: boolean): void {
    if (isLive) this.changedAt = Date.now();
    if (status.type === 'active') {
      if (!this.#isStopping) this.#active(connection, status.waitsFor, isLive);
      return;
    }
    this.#isStopping = false;
    const open = this.#open;
    if (!open?.isActive) return;
    open.isActive = false;
    const turn = open.handle.recordVia(connection);
    open.asks.closeThoseOf(turn, this.id);
    if (status.type === 'error') turn.end(failed('provider', { graceMs: FAILURE_GRACE_MS }));
    else if (this.#workingAgents.size === 0) turn.idle();
  }

  /** The socket will bring its events, so the turn is lost if that closes. An ask found at load stays history. */
  subscribed(socket: Connection): void {
    if (this.#open && !this.#open.asks.any) this.#open.handle.via(socket).busy();
  }

  /** The newest turn in a record. */
  turnLoaded(connection: Connection, turn: TurnInfo): void {
    const { id, outcome } = turn;
    const open = this.#open;
    if (id === undefined || this.#endedTurns.has(id)) return;
    if (turn.isRunning) {
      const running = this.#follow(id);
      if (running && !running.asks.any) running.handle.recordVia(connection).busy('background');
    } else if (!outcome) return;
    else if (!open && outcome.kind === 'completed' && this.#workingAgents.size > 0) {
      const waiting = this.#begin();
      this.#ownTurnEnded(waiting, waiting.handle.recordVia(connection), id, outcome);
    } else if (!open) this.#end(connection.record(this.id, id).dated(turn.endedAt), outcome);
    // History can lag, so its newest turn is the open one only by its id, or once the thread is idle.
    else if (open.id === id || !(open.id || open.wasSent || open.isActive)) {
      this.#ownTurnEnded(open, open.handle.recordVia(connection), id, outcome);
    }
  }

  ask(socket: Connection, turnId: string | undefined, request: AskRequest): void {
    this.changedAt = Date.now();
    const open = request.askedBy === this.id ? this.#follow(turnId) : this.#joinedBy(request.askedBy);
    open?.asks.add(open.handle, socket, request);
  }

  answered(socket: Connection, requestId: string): void {
    this.changedAt = Date.now();
    this.#open?.asks.answered(this.#open.handle, socket, requestId);
  }

  /** A command that a sub-agent left running still writes output after that turn has ended. */
  agentProgress(socket: Connection, agentId: string, turnId: string | undefined): void {
    if (this.#endedTurns.has(turnId ?? '')) return;
    const open = this.#open;
    this.#workingAgents.set(agentId, true);
    open?.handle.via(socket).progress(open.outcome ? 'background' : 'using_tools');
  }

  agentStatusChanged(connection: Connection, agentId: string, { type, waitsFor }: ThreadStatus, isLive: boolean): void {
    if (type !== 'active') this.agentEnded(connection, agentId);
    else if (waitsFor) {
      const { handle, asks } = this.#joinedBy(agentId);
      if (isLive) handle.recordVia(connection).busy();
      asks.flagged(handle.recordVia(connection), agentId, waitsFor, isLive);
    } else {
      this.#workingAgents.set(agentId, true);
      this.#open?.asks.closeThoseOf(this.#open.handle.recordVia(connection), agentId);
    }
  }

  agentEnded(socket: Connection, agentId: string, turnId?: string): void {
    if (turnId) this.#endedTurns.add(turnId);
    const open = this.#open;
    if (!this.#workingAgents.delete(agentId) || !open) return;
    const turn = open.handle.via(socket);
    open.asks.closeThoseOf(turn, agentId);
    if (open.outcome && this.#workingAgents.size === 0) this.#end(turn, withHold(open.outcome));
  }

  #active(connection: Connection, waitsFor: AskReason | undefined, isLive: boolean): void {
    const open = this.#open ?? this.#begin();
    open.isActive = true;
    open.outcome = undefined;
    // A status has no turn id. One of ours keeps it from being taken for a lagging record of the previous turn.
    if (!open.wasSent && open.handle.ids.length === 0) open.handle.alias(crypto.randomUUID());
    const turn = open.handle.recordVia(connection);
    if (!waitsFor) open.asks.closeThoseOf(turn, this.id);
    if (isLive || !waitsFor) turn.busy(open.id || open.wasSent ? undefined : 'background');
    if (waitsFor) open.asks.flagged(turn, this.id, waitsFor, isLive);
  }

  #begin(): OpenTurn {
    this.#page.describe(this.id, { path: this.path });
    this.#open = { handle: this.#page.turn(this.id), asks: new OpenAsks() };
    return this.#open;
  }

  /** The open turn, which an event with a new id starts or continues. Undefined for a late event of an ended one. */
  #follow(turnId: string | undefined): OpenTurn | undefined {
    if (turnId === undefined ? this.#isStopping : this.#endedTurns.has(turnId)) return undefined;
    const open = this.#open ?? this.#begin();
    if (turnId === undefined || turnId === open.id) return open;
    this.changedAt = Date.now();
    this.#isStopping = false;
    open.id = turnId;
    open.outcome = undefined;
    open.handle.alias(turnId);
    return open;
  }

  /** A sub-agent can ask after its parent has ended. Its own end is then no result of the parent's. */
  #joinedBy(agentId: string): OpenTurn {
    const open = this.#open ?? Object.assign(this.#begin(), { outcome: STOPPED });
    if (!open.wasSent && open.handle.ids.length === 0) open.handle.alias(crypto.randomUUID());
    this.#workingAgents.set(agentId, true);
    return open;
  }

  #ownTurnEnded(open: OpenTurn, turn: TurnHandle, turnId: string | undefined, outcome: Outcome | undefined): void {
    open.id = turnId ?? open.id;
    open.isActive = false;
    turn.alias(turnId);
    if (turnId) this.#endedTurns.add(turnId);
    if (outcome?.kind === 'completed' && this.#workingAgents.size > 0) {
      open.outcome = outcome;
      open.asks.closeThoseOf(turn, this.id);
      turn.progress('background');
    } else this.#end(turn, outcome && open.hasFollowUp ? withHold(outcome) : outcome);
  }

  #end(turn: TurnHandle, outcome: Outcome | undefined): void {
    if (this.#open?.id) this.#endedTurns.add(this.#open.id);
    this.#open = undefined;
    this.#workingAgents.clear();
    // Asks end with their turn, and a completion closes none by itself.
    turn.asksListed([]);
    if (outcome) turn.end(outcome);
    else turn.idle();
  }
}

function withHold(outcome: Outcome): Outcome {
  return outcome.kind === 'completed' ? { ...outcome, holdMs: FOLLOW_UP_HOLD_MS } : outcome;
}
