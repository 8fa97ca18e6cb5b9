/** Reads what the plugin noted. Turns and asks have the ids that a tab gives them, so that the two make one row. */
import { EventLog, eventSessions } from '../../shared/agent/event-log';
import { addId, closeAsk, noteWork, startTurn } from '../../shared/agent/turn';
import type { AgentTurn, SessionReader } from '../../shared/agent/types';
import { BoundedSet } from '../../shared/bounded';
import { dig, textAt } from '../../shared/json';
import { COMPLETED, failed, STOPPED } from '../../shared/outcome';
import type { Outcome } from '../../types';
import type { EventOf, SessionEvent } from '../v1/events';
import { parseEvent, titleOf } from '../v1/parse';

/** A page with auto-accept on answers a server's permission itself, within this time. */
const AUTO_ACCEPT_MS = 2500;
const MAX_PROMPTS = 200;

function isManualCompaction(properties: unknown): boolean {
  return dig(properties, 'part', 'type') === 'compaction' && dig(properties, 'part', 'auto') === false;
}

class PluginEvents extends EventLog {
  readonly #prompts = new BoundedSet<string>(MAX_PROMPTS);
  /** A prompt that has been stored and not yet begun. */
  #unanswered: string | undefined;
  #isCompacting = false;
  /** How the newest model call came out. Going idle says nothing of it. */
  #outcome: Outcome | undefined;
  /** An ask was refused, or it waits to retry: if the turn ends here, the user ended it. */
  #isInterrupted = false;
  #ranTool = false;
  #isIdle = false;
  readonly #busySubAgents = new Set<string>();
  #turnPid: number | undefined;

  protected readEvent(record: object, at: number): boolean {
    const type = textAt(record, 'type');
    if (type === undefined) return false;
    const properties = dig(record, 'properties');
    const subAgent = textAt(record, 'subAgent');
    const event = parseEvent(type, properties);
    this.hasQuit = type === 'quit';
    if (this.turn && !this.turn.end && this.process?.pid !== this.#turnPid) this.turn.cutOff = true;
    if (event?.kind === 'ask') {
      const holdMs = event.reason === 'permission' && dig(record, 'isServer') ? AUTO_ACCEPT_MS : undefined;
      this.#openTurn(at).asks.push({ id: event.id, reason: event.reason, at, tool: event.tool, holdMs });
    } else if (subAgent !== undefined) {
      if (event) this.#readSubAgent(subAgent, event, at);
    } else if (isManualCompaction(properties)) {
      this.#isCompacting = this.#running === undefined;
      this.#unanswered = undefined;
    } else if (event) {
      this.#readRoot(event, at);
    } else {
      this.title = titleOf(dig(properties, 'info')) ?? this.title;
    }
    return true;
  }

  get #running(): AgentTurn | undefined {
    return this.turn?.end || this.turn?.cutOff ? undefined : this.turn;
  }

  #openTurn(at: number, promptId?: string): AgentTurn {
    if (this.#running) return this.#running;
    const id = this.#unanswered ?? promptId;
    this.knowsTurn ||= this.#unanswered !== undefined;
    this.turn = startTurn(id === undefined || this.turn?.ids.includes(id) ? `turn-${at}` : id, at, 'hook');
    this.#turnPid = this.process?.pid;
    this.#unanswered = undefined;
    this.#busySubAgents.clear();
    this.#beginModelCall();
    return this.turn;
  }

  #beginModelCall(): void {
    this.#outcome = undefined;
    this.#isInterrupted = false;
    this.#ranTool = false;
    this.#isIdle = false;
  }

  #readRoot(event: SessionEvent, at: number): void {
    if (this.#isCompacting) {
      this.#isCompacting = event.kind !== 'idle' && event.kind !== 'prompt';
      if (event.kind !== 'prompt') return;
    }
    const turn = this.#running;
    switch (event.kind) {
      case 'prompt':
        if (this.#prompts.has(event.id)) break;
        this.#prompts.add(event.id);
        // One that is sent during a turn joins it.
        if (turn) addId(turn, event.id);
        else this.#unanswered = event.id;
        break;
      case 'busy':
        if (this.#unanswered) this.#openTurn(at);
        break;
      case 'reply':
        this.#readReply(event, at);
        break;
      case 'work':
        this.#ranTool ||= event.activity === 'tool';
        if (event.activity === 'step') this.#isInterrupted = false;
        if (turn || (event.activity === 'step' && !this.#isIdle)) this.#work(this.#openTurn(at), event, at);
        break;
      case 'retry':
        this.#isInterrupted = true;
        if (turn) turn.activity = { ...turn.activity, detail: 'retrying' };
        if (turn && event.limited) turn.end = { at, outcome: failed('rate_limit', { resetAt: event.resetAt }) };
        break;
      case 'answer':
        this.#isInterrupted ||= event.refused;
        this.#answer(event.id, at);
        break;
      case 'error':
        // In mid-turn it may be survived, as a context that overflows is. A prompt that never starts has no idle.
        if (!turn && this.#unanswered) this.#openTurn(at).end = { at, outcome: event.outcome };
        this.#outcome = event.outcome;
        break;
      case 'deleted':
      case 'idle':
        this.#isIdle = true;
        this.hasQuit = event.kind === 'deleted';
        this.#endIfIdle(at);
    }
  }

  #readReply(reply: EventOf<'reply'>, at: number): void {
    const turn = reply.finished ? this.#running : this.#openTurn(at, reply.promptId);
    if (!turn) return;
    if (!reply.finished && !turn.ids.includes(reply.id)) this.#beginModelCall();
    addId(turn, reply.promptId);
    addId(turn, reply.id);
    // A shell command's reply has no outcome; nor has one that was stopped while it waited to retry.
    const isShellDone = reply.noOutcome && this.#ranTool && !this.#isInterrupted;
    this.#outcome = reply.outcome ?? this.#outcome ?? (isShellDone ? COMPLETED : undefined);
  }

  #work(turn: AgentTurn, { activity }: EventOf<'work'>, at: number): void {
    const detail = activity === 'tool' ? 'using_tools' : activity === 'reasoning' ? 'thinking' : undefined;
    noteWork(turn, at, activity === 'delta' ? turn.activity.detail : detail);
  }

  #answer(askId: string, at: number): void {
    if (!this.#running) return;
    closeAsk(this.#running, askId);
    noteWork(this.#running, at, 'using_tools');
  }

  #readSubAgent(id: string, event: SessionEvent, at: number): void {
    if (event.kind === 'busy') this.#busySubAgents.add(id);
    if (event.kind === 'answer') this.#answer(event.id, at);
    if (event.kind === 'work' && this.#running) noteWork(this.#running, at, 'using_tools');
    if (event.kind === 'idle' && this.#busySubAgents.delete(id)) this.#endIfIdle(at);
  }

  #endIfIdle(at: number): void {
    const turn = this.#running;
    if (!turn || !this.#isIdle) return;
    // Some models finish a tool call with `stop`, so a refused call can look like a completion.
    const isCutShort = this.#isInterrupted && (this.#outcome === undefined || this.#outcome.kind === 'completed');
    const outcome = isCutShort || this.hasQuit ? STOPPED : this.#outcome;
    if (outcome?.kind === 'completed' && this.#busySubAgents.size > 0) return;
    turn.asks = [];
    turn.end = { at, outcome };
  }
}

export const readOpenCodeSessions: SessionReader = (system) => eventSessions(system, () => new PluginEvents());
