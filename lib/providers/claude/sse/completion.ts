import { gunzipIfNeeded } from '../../../wire/gzip';
import { parseJson } from '../../../wire/json';
import { sse } from '../../../wire/sse';
import { toText } from '../../../wire/text';
import { dig, lookUp, textAt, timeAt } from '../../shared/json';
import { COMPLETED } from '../../shared/outcome';
import type { Activity, Closure, Exchange, Outcome, ResponseReader, TurnHandle } from '../../types';
import { failureOf, readSend } from '../errors';
import { RETRY_GRACE_MS } from '../outcomes';
import { PendingCalls } from './pending-calls';
import type { Records } from './records';
import { outcomeOf, toolCallIn } from './reply';

const BOOKKEEPING = new Set(['ping', 'conversation_ready', 'model_update', 'cache_performance', 'tool_approval']);
const SILENT_WORK = new Set([
  'compaction_status',
  'content_block_retract',
  'model_fallback',
  'mcp_elicitation_complete',
]);

const BLOCK_ACTIVITIES: Record<string, Activity> = {
  text: 'streaming',
  thinking: 'reasoning',
  tool_use: 'using_tools',
};

/** Reads a send, retry or continue of the classic chat. */
export function readCompletion(exchange: Exchange, chatId: string, records: Records): ResponseReader {
  const request = parseJson(toText(gunzipIfNeeded(exchange.body.bytes())));
  const stream = new ReplyStream(exchange, chatId, records);
  records.sent(chatId);
  stream.send(request);
  const reader = readSend(stream, () => sse(({ event, data }) => stream.read(event, parseJson(data))));
  return {
    response: reader.response,
    closed(how: Closure): void {
      reader.closed(how);
      if (how === 'failed') stream.networkFailed();
    },
  };
}

class ReplyStream {
  readonly #exchange: Exchange;
  readonly #chatId: string;
  readonly #records: Records;
  #turn: TurnHandle;
  #replyId: string | undefined;
  #pendingCalls = new PendingCalls();
  #activity: Activity = 'streaming';
  /** Undefined once a stop reason has said that the turn goes on, or could not be understood. */
  #outcome: Outcome | undefined = COMPLETED;
  #limitResetsAt: number | undefined;
  #ended = false;

  constructor(exchange: Exchange, chatId: string, records: Records) {
    this.#exchange = exchange;
    this.#chatId = chatId;
    this.#records = records;
    this.#turn = exchange.turn(chatId);
  }

  send(request: unknown): void {
    this.#setReplyId(textAt(request, 'turn_message_uuids', 'assistant_message_uuid'));
    if (dig(request, 'create_conversation_params', 'is_temporary') === true) this.#turn.describe({ temporary: true });
    this.#turn.send();
  }

  read(name: string, event: unknown): void {
    const type = textAt(event, 'type') ?? name;
    if (event === undefined) {
      // What cannot be read may have been the stop reason, or an error.
      if (type === 'message_delta' || type === 'error') this.#outcome = undefined;
    } else if (type === 'message_start') this.#start(textAt(event, 'message', 'uuid'));
    else if (type === 'error') this.end(failureOf(event));
    else if (!this.#ended) this.#readEvent(type, event);
  }

  end(outcome: Outcome): void {
    // An error that the page may retry can also be followed by more of this stream.
    this.#ended = outcome.kind !== 'failed' || !outcome.graceMs;
    this.#outcome = undefined;
    this.#turn.end(outcome);
  }

  networkFailed(): void {
    if (!this.#ended) this.#turn.broke('network', { graceMs: RETRY_GRACE_MS });
  }

  #readEvent(type: string, event: unknown): void {
    if (type === 'content_block_delta') this.#turn.progress(this.#activity);
    else if (type === 'content_block_start') this.#startBlock(dig(event, 'content_block'));
    else if (type === 'content_block_stop') this.#reportQuestions();
    else if (type === 'message_delta') this.#readStopReason(dig(event, 'delta'));
    else if (type === 'message_limit') this.#noteLimit(dig(event, 'message_limit'));
    else if (type === 'message_stop') this.#stop();
    else if (type === 'completion') this.#readOldFormat(event);
    else if (type === 'mcp_auth_required') this.#turn.ask('sign_in');
    else if (type === 'mcp_elicitation') this.#turn.ask('question');
    else if (SILENT_WORK.has(type)) this.#turn.progress('thinking');
    else if (!BOOKKEEPING.has(type)) this.#exchange.unrecognised(event);
  }

  #setReplyId(replyId: string | undefined): void {
    if (!replyId) return;
    this.#replyId = replyId;
    this.#turn.alias(replyId);
  }

  /** A stream can start several messages, as when another model takes over. */
  #start(replyId: string | undefined): void {
    if (this.#ended) {
      if (!replyId || replyId === this.#replyId) return;
      this.#turn = this.#exchange.turn(this.#chatId);
      this.#pendingCalls = new PendingCalls();
      this.#ended = false;
    }
    this.#outcome = COMPLETED;
    this.#setReplyId(replyId);
    this.#turn.progress('streaming');
  }

  #startBlock(block: unknown): void {
    this.#activity = lookUp(BLOCK_ACTIVITIES, dig(block, 'type')) ?? 'thinking';
    this.#turn.progress(this.#activity);
    const settled = this.#pendingCalls.add(block);
    if (settled) this.#turn.answer(settled.id);
    const call = toolCallIn(block);
    if (call?.role === 'approval') this.#turn.ask('permission', { id: call.id, tool: call.tool });
  }

  #reportQuestions(): void {
    for (const { id } of this.#pendingCalls.of('question')) this.#turn.ask('question', { id });
  }

  #readStopReason(ending: unknown): void {
    if (!dig(ending, 'stop_reason') && !dig(ending, 'stop_sequence')) return;
    const endsOnQuestion = dig(ending, 'stop_reason') === 'tool_use' && this.#pendingCalls.of('question').length > 0;
    this.#outcome = endsOnQuestion ? COMPLETED : outcomeOf(ending);
  }

  /** A limit can be exceeded by a turn that works, so this only gives a failure its reset time. */
  #noteLimit(limit: unknown): void {
    if (dig(limit, 'type') === 'exceeded_limit') this.#limitResetsAt = timeAt(limit, 'resetsAt');
  }

  #readOldFormat(event: unknown): void {
    this.#turn.progress('streaming');
    if (!dig(event, 'stop_reason')) return;
    this.#readStopReason(event);
    this.#stop();
  }

  #stop(): void {
    const outcome = this.#outcome;
    const pendingCalls = this.#pendingCalls;
    const { settled } = this.#records;
    this.#reportQuestions();
    if (outcome?.kind === 'failed' && outcome.reason === 'rate_limit') {
      this.end({ ...outcome, resetAt: this.#limitResetsAt });
    } else if (outcome && outcome.kind !== 'completed') this.end(outcome);
    else if (pendingCalls.of('research').length > 0 && !settled.has(pendingCalls.researchTask))
      this.#handOffToResearch();
    // A reply that stops at a call still to be approved has only paused.
    else if (outcome && pendingCalls.of('approval').every(({ id }) => settled.has(id))) this.end(outcome);
  }

  #handOffToResearch(): void {
    this.#ended = true;
    this.#records.launched(this.#replyId);
    this.#turn.alias(this.#pendingCalls.researchTask);
    this.#turn.handOff('research', 'background');
  }
}
