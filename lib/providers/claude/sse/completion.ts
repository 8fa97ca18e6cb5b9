import type { Phase } from '../../../model/vocabulary';
import { gunzipIfNeeded } from '../../../wire/gzip';
import { parseJson } from '../../../wire/json';
import { sse } from '../../../wire/sse';
import { toText } from '../../../wire/text';
import { dig, textAt, timeAt } from '../../shared/json';
import type { Closure, Exchange, ResponseReader, TurnHandle } from '../../types';
import { failureOf, readSend } from '../errors';
import { announce, FINISHED, RETRY_GRACE_MS, type Verdict } from '../verdict';
import { LooseEnds } from './loose-ends';
import type { Records } from './records';
import { toolCallIn, verdictOf } from './reply';

const BOOKKEEPING = new Set(['ping', 'conversation_ready', 'model_update', 'cache_performance', 'tool_approval']);
const WORK_BEHIND_THE_SCENES = new Set([
  'compaction_status',
  'content_block_retract',
  'model_fallback',
  'mcp_elicitation_complete',
]);

/** Reads a send, retry or continue of the classic chat. */
export function readCompletion(exchange: Exchange, chatId: string, records: Records): ResponseReader {
  const request = parseJson(toText(gunzipIfNeeded(exchange.body.bytes())));
  const stream = new ReplyStream(exchange, chatId, records);
  stream.send(request);
  const reader = readSend({
    accepted: () => sse(({ event, data }) => stream.take(event, parseJson(data))),
    refused: (failure) => stream.end(failure),
  });
  return {
    response: reader.response,
    closed(how: Closure): void {
      reader.closed(how);
      if (how === 'failed') stream.lost();
    },
  };
}

class ReplyStream {
  private turn: TurnHandle;
  private replyId: string | undefined;
  private looseEnds = new LooseEnds();
  private phase: Phase = 'streaming';
  /** Undefined once a stop reason has said that the turn goes on, or could not be understood. */
  private verdict: Verdict | undefined = FINISHED;
  private limitResetsAt: number | undefined;
  private ended = false;

  constructor(
    private readonly exchange: Exchange,
    private readonly chatId: string,
    private readonly records: Records,
  ) {
    this.turn = exchange.turn(chatId);
  }

  send(request: unknown): void {
    this.name(textAt(request, 'turn_message_uuids', 'assistant_message_uuid'));
    if (dig(request, 'create_conversation_params', 'is_temporary') === true) this.turn.describe({ temporary: true });
    this.turn.send();
  }

  take(name: string, event: unknown): void {
    const type = textAt(event, 'type') ?? name;
    if (event === undefined) {
      // What cannot be read may have been the stop reason, or an error.
      if (type === 'message_delta' || type === 'error') this.verdict = undefined;
    } else if (type === 'message_start') this.start(textAt(event, 'message', 'uuid'));
    else if (type === 'error') this.end(failureOf(event));
    else if (!this.ended) this.follow(type, event);
  }

  end(verdict: Verdict): void {
    // An error that the page may retry can also be followed by more of this stream.
    this.ended = verdict.kind !== 'failed' || !verdict.graceMs;
    this.verdict = undefined;
    announce(this.turn, verdict);
  }

  lost(): void {
    if (!this.ended) this.turn.broke('network', { graceMs: RETRY_GRACE_MS });
  }

  private follow(type: string, event: unknown): void {
    if (type === 'content_block_delta') this.turn.progress(this.phase);
    else if (type === 'content_block_start') this.startBlock(dig(event, 'content_block'));
    else if (type === 'content_block_stop') this.putQuestions();
    else if (type === 'message_delta') this.noteEnding(dig(event, 'delta'));
    else if (type === 'message_limit') this.noteLimit(dig(event, 'message_limit'));
    else if (type === 'message_stop') this.stop();
    else if (type === 'completion') this.followOldFormat(event);
    else if (type === 'mcp_auth_required') this.turn.ask('sign_in');
    else if (type === 'mcp_elicitation') this.turn.ask('question');
    else if (WORK_BEHIND_THE_SCENES.has(type)) this.turn.progress('thinking');
    else if (!BOOKKEEPING.has(type)) this.exchange.unrecognised(event);
  }

  private name(replyId: string | undefined): void {
    if (!replyId) return;
    this.replyId = replyId;
    this.turn.alias(replyId);
  }

  /** A stream can start several messages, as when another model takes over. */
  private start(replyId: string | undefined): void {
    if (this.ended) {
      if (!replyId || replyId === this.replyId) return;
      this.turn = this.exchange.turn(this.chatId);
      this.looseEnds = new LooseEnds();
      this.ended = false;
    }
    this.verdict = FINISHED;
    this.name(replyId);
    this.turn.progress('streaming');
  }

  private startBlock(block: unknown): void {
    this.phase = dig(block, 'type') === 'text' ? 'streaming' : 'thinking';
    this.turn.progress(this.phase);
    const settled = this.looseEnds.add(block);
    if (settled) this.turn.answer(settled.id);
    const call = toolCallIn(block);
    if (call?.role === 'approval') this.turn.ask('permission', { id: call.id });
  }

  private putQuestions(): void {
    for (const { id } of this.looseEnds.of('question')) this.turn.ask('question', { id });
  }

  private noteEnding(ending: unknown): void {
    if (!dig(ending, 'stop_reason') && !dig(ending, 'stop_sequence')) return;
    const endsOnQuestion = dig(ending, 'stop_reason') === 'tool_use' && this.looseEnds.of('question').length > 0;
    this.verdict = endsOnQuestion ? FINISHED : verdictOf(ending);
  }

  /** A limit can be exceeded by a turn that works, so this only dates a failure. */
  private noteLimit(limit: unknown): void {
    if (dig(limit, 'type') === 'exceeded_limit') this.limitResetsAt = timeAt(limit, 'resetsAt');
  }

  private followOldFormat(event: unknown): void {
    this.turn.progress('streaming');
    if (!dig(event, 'stop_reason')) return;
    this.noteEnding(event);
    this.stop();
  }

  private stop(): void {
    const { verdict, looseEnds } = this;
    const { settled } = this.records;
    this.putQuestions();
    if (verdict?.kind === 'failed' && verdict.reason === 'rate_limit') {
      this.end({ ...verdict, resetAt: this.limitResetsAt });
    } else if (verdict && verdict.kind !== 'finished') this.end(verdict);
    else if (looseEnds.of('research').length > 0 && !settled.has(looseEnds.researchTask)) this.handOffToResearch();
    // A reply that stops at a call still to be approved has only paused.
    else if (verdict && looseEnds.of('approval').every(({ id }) => settled.has(id))) this.end(verdict);
  }

  private handOffToResearch(): void {
    this.ended = true;
    this.records.launched(this.replyId);
    this.turn.alias(this.looseEnds.researchTask);
    this.turn.handOff('research', 'background');
  }
}
