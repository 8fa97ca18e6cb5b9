/** Reads a session's transcript, or a sub-agent's. It knows the work and the outcome, but not that anything is asked. */
import type { FailureReason } from '../../model/vocabulary';
import type { LogReader } from '../shared/agent/system';
import { addId, dateOf, noteWork, reasonForModelStatus, startTurn } from '../shared/agent/turn';
import type { AgentTurn } from '../shared/agent/types';
import { dig, listAt, lookUp, numberAt, textAt } from '../shared/json';
import { COMPLETED, failed, STOPPED } from '../shared/outcome';

const ERRORS: Record<string, FailureReason> = {
  authentication_failed: 'model_key',
  rate_limit: 'rate_limit',
  billing_error: 'rate_limit',
  invalid_request: 'execution',
  server_error: 'provider',
};

const INTERRUPTED = '[Request interrupted by user';

function failureOf(record: unknown): FailureReason {
  return lookUp(ERRORS, dig(record, 'error')) ?? reasonForModelStatus(numberAt(record, 'apiErrorStatus'));
}

function isPrompt(record: unknown): boolean {
  return dig(record, 'turnPromptId') !== undefined || dig(record, 'origin') !== undefined;
}

export class Transcript implements LogReader {
  turn: AgentTurn | undefined;
  knowsTurn = false;
  customTitle: string | undefined;
  modelTitle: string | undefined;
  cwd: string | undefined;
  /** The time of the newest prompt, reply or notice. */
  lastRecordAt = 0;
  /** When the user last sent a prompt that started at once. */
  typedAt = 0;
  /** The model has said something in this turn. */
  hasOutput = false;
  /** When the model gave what looks like its last reply. A stop hook may still send it back to work. */
  repliedAt: number | undefined;
  /** The turn ended with sub-agents at work, and their results will start another. */
  awaitsSubAgents = false;
  /** The names of the tools that were called and have no result, by call id. */
  readonly pendingTools = new Map<string, string>();
  #promptId: string | undefined;
  #queued = 0;
  #isDequeued = false;

  /** A prompt waits in the queue, or has left it and not yet started its turn. */
  get expectsPrompt(): boolean {
    return this.#queued > 0 || this.#isDequeued;
  }

  read(record: unknown, writtenAt: number): boolean {
    const type = textAt(record, 'type');
    this.customTitle = textAt(record, 'customTitle') ?? this.customTitle;
    this.modelTitle = textAt(record, 'aiTitle') ?? this.modelTitle;
    if (type === 'queue-operation') this.#readQueue(dig(record, 'operation'));
    if (type !== 'user' && type !== 'assistant' && type !== 'system') return type !== undefined;
    const { at, source } = dateOf(record, writtenAt);
    this.cwd ??= textAt(record, 'cwd');
    this.lastRecordAt = Math.max(this.lastRecordAt, at);
    if (type === 'user') this.#readUser(record, at);
    else if (type === 'assistant') this.#readAssistant(record, at);
    else if (dig(record, 'subtype') === 'turn_duration') this.#readDuration(record, at);
    if (this.turn) this.turn.source = source;
    return true;
  }

  #readQueue(operation: unknown): void {
    this.#queued = operation === 'enqueue' ? this.#queued + 1 : Math.max(0, this.#queued - 1);
    this.#isDequeued ||= operation === 'dequeue';
  }

  #readUser(record: unknown, at: number): void {
    this.#promptId = textAt(record, 'promptId') ?? this.#promptId;
    const content = listAt(record, 'message', 'content');
    const results = content.filter((block) => dig(block, 'type') === 'tool_result');
    if (results.length > 0) {
      for (const result of results) this.pendingTools.delete(textAt(result, 'tool_use_id') ?? '');
      if (this.turn && !this.turn.end) this.#work(this.turn, at);
    } else if (isPrompt(record)) {
      this.#readPrompt(record, at);
    } else if (textAt(content, 0, 'text')?.startsWith(INTERRUPTED) && this.turn) {
      this.turn.end ??= { at, outcome: STOPPED };
    } else if (this.turn && !this.turn.end) {
      // Such as a stop hook's objection.
      this.repliedAt = undefined;
    }
  }

  #readPrompt(record: unknown, at: number): void {
    const id = textAt(record, 'promptId') ?? `turn-${at}`;
    this.#isDequeued = false;
    if (this.turn?.ids.includes(id)) return;
    if (dig(record, 'origin', 'kind') === 'human' && dig(record, 'promptSource') !== 'queued') this.typedAt = at;
    const isResult = dig(record, 'origin', 'kind') === 'task-notification';
    if (this.turn && this.awaitsSubAgents && isResult) {
      addId(this.turn, id);
      this.turn.end = undefined;
      this.#work(this.turn, at);
    } else {
      this.turn = startTurn(id, at, 'record');
    }
    this.knowsTurn = true;
    this.#reset();
  }

  #readAssistant(record: unknown, at: number): void {
    const isError = dig(record, 'isApiErrorMessage') === true;
    // On resuming, a turn that was cut off is given a reply that no model wrote.
    const isMadeUp = dig(record, 'madeBy') === 'other' || dig(record, 'message', 'model') === '<synthetic>';
    // An error after the end is a command's, such as a compaction that failed.
    if (isError ? this.turn?.end : isMadeUp) return;
    const turn = this.#turnAtWork(at);
    for (const block of listAt(record, 'message', 'content')) {
      const [id, name] = [textAt(block, 'id'), textAt(block, 'name')];
      if (dig(block, 'type') === 'tool_use' && id && name) this.pendingTools.set(id, name);
    }
    this.hasOutput = true;
    this.#work(turn, at);
    const stopReason = dig(record, 'message', 'stop_reason');
    if (isError) turn.end = { at, outcome: failed(failureOf(record)) };
    else if (stopReason === 'refusal') turn.end = { at, outcome: failed('policy') };
    else if (stopReason === 'end_turn' || stopReason === 'stop_sequence') this.repliedAt = at;
  }

  #readDuration(record: unknown, at: number): void {
    if (!this.turn) return;
    this.turn.end ??= { at, outcome: this.hasOutput ? COMPLETED : undefined };
    this.awaitsSubAgents = (numberAt(record, 'pendingBackgroundAgentCount') ?? 0) > 0;
  }

  /** Work with no open turn belongs to a prompt that lies further back, or that was not recognised. */
  #turnAtWork(at: number): AgentTurn {
    if (this.turn && !this.turn.end) return this.turn;
    const id = this.#promptId && !this.turn?.ids.includes(this.#promptId) ? this.#promptId : undefined;
    this.knowsTurn = id !== undefined;
    this.#reset();
    this.turn = startTurn(id ?? `turn-${at}`, at, 'record');
    return this.turn;
  }

  #work(turn: AgentTurn, at: number): void {
    this.repliedAt = undefined;
    noteWork(turn, at, this.pendingTools.size > 0 ? 'using_tools' : undefined);
  }

  #reset(): void {
    this.hasOutput = false;
    this.repliedAt = undefined;
    this.awaitsSubAgents = false;
    this.pendingTools.clear();
  }
}
