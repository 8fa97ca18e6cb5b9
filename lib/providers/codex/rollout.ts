/** Reads a thread's rollout. It has every start and end, but no approval. */
import type { FailureReason } from '../../model/vocabulary';
import { parseJson } from '../../wire/json';
import type { LogReader } from '../shared/agent/system';
import { dateOf, noteWork, reasonForModelStatus, startTurn } from '../shared/agent/turn';
import type { AgentTurn } from '../shared/agent/types';
import { dig, isObject, lookUp, numberAt, textAt } from '../shared/json';
import { COMPLETED, failed, STOPPED } from '../shared/outcome';
import type { Outcome } from '../types';

/** A call for a tool that has no output yet: it is running, or waiting for the user. */
export interface PendingCall {
  tool: string;
  at: number;
  /** The rules in force have Codex put it to the user. */
  needsUser: boolean;
}

export const QUESTION_TOOL = 'request_user_input';

const ERRORS: Record<string, FailureReason> = {
  usage_limit_exceeded: 'rate_limit',
  context_window_exceeded: 'execution',
  unauthorized: 'auth',
};

/** `codex_error_info` is a word, or an object with one key that may hold a status. */
function failureOf(error: unknown): FailureReason {
  const info = dig(error, 'codex_error_info');
  if (!isObject(info)) return lookUp(ERRORS, info) ?? 'provider';
  const status = numberAt(Object.values(info), 0, 'http_status_code');
  return status === undefined && 'http_connection_failed' in info ? 'network' : reasonForModelStatus(status);
}

export class Rollout implements LogReader {
  turn: AgentTurn | undefined;
  knowsTurn = false;
  readonly pendingCalls = new Map<string, PendingCall>();
  /** A task that no prompt is known to have started. `/compact` is one, and never becomes a turn. */
  #unprompted: AgentTurn | undefined;
  /** Undefined when nobody is asked: under `exec`, or with automatic review. */
  #approvalPolicy: unknown = 'on-request';
  #hasStrayReply = false;

  /** The model has replied, and no turn was recognised: the events must have other names. */
  get isForeign(): boolean {
    return this.#hasStrayReply && !this.turn;
  }

  read(record: unknown, writtenAt: number): boolean {
    const { at, source } = dateOf(record, writtenAt);
    const type = textAt(record, 'type');
    const payload = dig(record, 'payload');
    if (type === undefined || payload === undefined) return false;
    if (type === 'event_msg') this.#readEvent(payload, at);
    else if (type === 'response_item') this.#readItem(payload, at);
    else if (type === 'turn_context') this.#readContext(payload);
    if (this.turn) this.turn.source = source;
    return true;
  }

  #readContext(context: unknown): void {
    const policy = dig(context, 'approval_policy');
    const asksUser = policy !== 'never' && (dig(context, 'approvals_reviewer') ?? 'user') === 'user';
    this.#approvalPolicy = asksUser ? policy : undefined;
  }

  #readEvent(event: unknown, at: number): void {
    const id = textAt(event, 'turn_id');
    if (id === undefined) return;
    switch (dig(event, 'type')) {
      case 'task_started':
        this.#unprompted = startTurn(id, at, 'record');
        if (dig(event, 'turn_attribution')) this.#open(this.#unprompted);
        break;
      case 'item_completed':
        if (dig(event, 'item', 'type') !== 'ContextCompaction') this.#work(this.#turnNamed(id, at), at);
        break;
      case 'task_complete': {
        const error = dig(event, 'error');
        const turn = dig(event, 'last_agent_message') ? this.#turnNamed(id, at) : this.turn;
        this.#end(turn, id, at, error ? failed(failureOf(error)) : COMPLETED);
        break;
      }
      case 'turn_aborted':
        this.#end(this.turn, id, at, STOPPED);
    }
  }

  #readItem(item: unknown, at: number): void {
    const callId = textAt(item, 'call_id');
    const tool = textAt(item, 'name');
    this.#hasStrayReply ||= !this.turn && !this.#unprompted && dig(item, 'role') === 'assistant';
    if (callId === undefined) return;
    if (textAt(item, 'type')?.endsWith('_output')) this.pendingCalls.delete(callId);
    else if (tool) this.pendingCalls.set(callId, { tool, at, needsUser: this.#needsUser(tool, item) });
    this.#work(this.turn, at);
  }

  #needsUser(tool: string, call: unknown): boolean {
    if (tool === QUESTION_TOOL) return true;
    if (this.#approvalPolicy === undefined) return false;
    // A patch that needs no approval has its output at once.
    if (tool === 'apply_patch') return true;
    const input = parseJson(textAt(call, 'arguments'));
    if (dig(input, 'sandbox_permissions') === 'require_escalated') return true;
    return this.#approvalPolicy === 'untrusted' && tool === 'exec_command';
  }

  /** Undefined for an older turn, whose background command may end at any time. */
  #turnNamed(id: string, at: number): AgentTurn | undefined {
    if (this.#unprompted?.ids[0] === id) this.#open(this.#unprompted);
    // Its start lies further back than has been read.
    this.turn ??= startTurn(id, at, 'record');
    return this.turn.ids[0] === id ? this.turn : undefined;
  }

  #open(turn: AgentTurn): void {
    this.turn = turn;
    this.knowsTurn = true;
    this.#unprompted = undefined;
    this.pendingCalls.clear();
  }

  #work(turn: AgentTurn | undefined, at: number): void {
    if (turn && !turn.end) noteWork(turn, at, this.pendingCalls.size > 0 ? 'using_tools' : undefined);
  }

  #end(turn: AgentTurn | undefined, id: string, at: number, outcome: Outcome): void {
    if (turn?.ids[0] !== id) return;
    turn.end ??= { at, outcome };
    this.knowsTurn = true;
    this.pendingCalls.clear();
  }
}
