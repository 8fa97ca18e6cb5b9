/** Reads a session's `events.jsonl`. A sub-agent's records are in the same file, with an `agentId`. */
import type { FailureReason } from '../../model/vocabulary';
import type { LogReader } from '../shared/agent/system';
import { addId, closeAsk, dateOf, noteWork, reasonForModelStatus, startTurn } from '../shared/agent/turn';
import type { AgentTurn } from '../shared/agent/types';
import { dig, listAt, lookUp, numberAt, textAt } from '../shared/json';
import { COMPLETED, failed, STOPPED } from '../shared/outcome';
import type { Outcome } from '../types';

const ERRORS: Record<string, FailureReason> = { authentication: 'model_key', rate_limit: 'rate_limit' };

const QUESTION_TOOL = 'ask_user';
/** Any other record with no turn before it shows that the events have been renamed. */
const BEFORE_ANY_TURN = /^(session|system|hook|model)\./;

const WORK = /^(assistant\.|subagent\.(started|completed|failed)$)/;

function isAsk(type: string, data: unknown): boolean {
  return (
    type === 'permission.requested' || (type === 'tool.execution_start' && dig(data, 'toolName') === QUESTION_TOOL)
  );
}

export class SessionEvents implements LogReader {
  turn: AgentTurn | undefined;
  knowsTurn = false;
  /** The last thing recorded of the process is that it shut down. */
  hasShutDown = false;
  /** The names of the tools that are running, by call id. */
  readonly #tools = new Map<string, string>();
  readonly #subAgents = new Set<string>();
  /** The model's last message called no tool, so the end of that model call is the end of the turn. */
  #hasReplied = false;
  /** The main agent has finished, and sub-agents have not. */
  #awaitsSubAgents = false;

  read(record: unknown, writtenAt: number): boolean {
    const type = textAt(record, 'type');
    if (type === undefined) return false;
    const { at, source } = dateOf(record, writtenAt);
    const data = dig(record, 'data');
    const subAgent = textAt(record, 'agentId');
    if (subAgent === undefined) this.#readMainAgent(type, data, at);
    else if (this.turn?.end && isAsk(type, data)) this.#reopenFor(subAgent, at);
    const child = subAgent ?? textAt(data, 'toolCallId') ?? '';
    if (type === 'subagent.started') this.#subAgents.add(child);
    if (type === 'subagent.completed' || type === 'subagent.failed') this.#subAgents.delete(child);
    if (this.turn && !this.turn.end) this.#readAnyAgent(this.turn, type, data, at);
    if (this.turn) this.turn.source = source;
    return this.turn !== undefined || BEFORE_ANY_TURN.test(type);
  }

  #readMainAgent(type: string, data: unknown, at: number): void {
    switch (type) {
      case 'user.message':
      case 'assistant.turn_start':
        this.#begin(type, data, at);
        break;
      case 'assistant.message':
        if (!this.turn) this.#begin(type, data, at);
        this.#hasReplied = listAt(data, 'toolRequests').length === 0;
        break;
      case 'assistant.turn_end':
        if (!this.#hasReplied) break;
        this.#awaitsSubAgents = this.#subAgents.size > 0;
        if (!this.#awaitsSubAgents) this.#end(at, COMPLETED);
        break;
      case 'abort':
        this.#end(at, STOPPED);
        break;
      case 'session.error':
        this.#end(
          at,
          failed(lookUp(ERRORS, dig(data, 'errorType')) ?? reasonForModelStatus(numberAt(data, 'statusCode'))),
        );
        break;
      case 'session.shutdown':
      case 'session.resume':
        this.hasShutDown = type === 'session.shutdown';
        if (type === 'session.resume' && this.turn && !this.turn.end) this.turn.cutOff = true;
        this.#subAgents.clear();
    }
  }

  /** A prompt that steers, and a model call that follows tools or a sub-agent's result, go on with the open turn. */
  #begin(type: string, data: unknown, at: number): void {
    const id = textAt(data, 'interactionId') ?? `turn-${at}`;
    const open = this.turn?.end || this.turn?.cutOff ? undefined : this.turn;
    const isPrompt = type === 'user.message' && dig(data, 'delivery') !== 'steering' && !dig(data, 'source');
    this.hasShutDown = false;
    this.#hasReplied = false;
    this.#awaitsSubAgents = false;
    this.knowsTurn ||= type === 'user.message';
    if (open && !isPrompt) {
      addId(open, textAt(data, 'interactionId'));
      return;
    }
    this.turn = startTurn(this.turn?.ids.includes(id) ? `${id}-${at}` : id, at, 'record');
    this.turn.asks = this.#subAgents.size > 0 ? (open?.asks ?? []) : [];
    this.#tools.clear();
  }

  /** A sub-agent in the background outlives its parent's failure, which would hide its ask. */
  #reopenFor(subAgent: string, at: number): void {
    this.turn = startTurn(`turn-${at}`, at, 'record');
    this.#subAgents.add(subAgent);
    this.#awaitsSubAgents = true;
  }

  #readAnyAgent(turn: AgentTurn, type: string, data: unknown, at: number): void {
    const callId = textAt(data, 'toolCallId') ?? '';
    const requestId = textAt(data, 'requestId');
    switch (type) {
      case 'tool.execution_start': {
        const tool = textAt(data, 'toolName') ?? '';
        this.#tools.set(callId, tool);
        if (tool === QUESTION_TOOL) turn.asks.push({ id: callId, reason: 'question', at, tool });
        break;
      }
      case 'tool.execution_complete':
        this.#tools.delete(callId);
        closeAsk(turn, callId);
        break;
      case 'human_response.recorded':
        closeAsk(turn, callId);
        break;
      case 'permission.requested': {
        const request = dig(data, 'permissionRequest');
        const tool = this.#tools.get(textAt(request, 'toolCallId') ?? '') ?? textAt(request, 'kind');
        turn.asks.push({ id: requestId, reason: 'permission', at, tool });
        break;
      }
      case 'permission.completed':
        closeAsk(turn, requestId);
        break;
      default:
        if (!WORK.test(type)) return;
    }
    noteWork(turn, at, this.#awaitsSubAgents ? 'background' : this.#tools.size > 0 ? 'using_tools' : undefined);
  }

  /** The main agent and its last sub-agent have both finished. The sub-agent's result may yet set the main one going. */
  get allDoneAt(): number | undefined {
    return this.#awaitsSubAgents && this.#subAgents.size === 0 ? this.turn?.activity.at : undefined;
  }

  #end(at: number, outcome: Outcome): void {
    if (!this.turn || this.turn.end) return;
    this.turn.end = { at, outcome };
    this.turn.asks = [];
    this.#hasReplied = false;
    this.#awaitsSubAgents = false;
    if (outcome.kind !== 'failed') this.#subAgents.clear();
  }
}
