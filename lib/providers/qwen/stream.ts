import { parseJson } from '../../wire/json';
import { LimitError } from '../../wire/limits';
import type { Sink } from '../../wire/sink';
import { sse } from '../../wire/sse';
import { dig, isObject, lookUp, textAt } from '../shared/json';
import type { Activity, Connection, TurnHandle } from '../types';
import { failureOf, isQuotaNotice } from './errors';
import type { Mode } from './mode';

/** Each of these has a `finished` of its own before the answer begins. */
const PREPARING: Record<string, Activity> = {
  think: 'reasoning',
  thinking_summary: 'reasoning',
  web_search: 'using_tools',
  image_gen_tool: 'using_tools',
};
const BOOKKEEPING = ['response.info', 'sources', 'selected_model_id'];
const MAX_REPLIES = 8;

/** Whether the reply may be over after this part. Only a finished `answer` is sure to be its last. */
export function mayEndReply(part: unknown, mode: Mode): boolean {
  const phase = dig(part, 'phase');
  if (dig(part, 'status') !== 'finished' || dig(part, 'role') === 'function' || lookUp(PREPARING, phase)) return false;
  return phase === 'answer' || phase === 'image_gen' || mode.phase !== undefined;
}

export function readStream(connection: Connection, turn: TurnHandle, mode: Mode): Sink {
  /** A comparison streams two replies. */
  const unfinished = new Set<string>();
  let endsOnClose = false;
  let answering = false;

  function onCreated(created: unknown): void {
    const replyId = textAt(created, 'response_id');
    if (replyId) unfinished.add(replyId);
    if (unfinished.size > MAX_REPLIES) throw new LimitError('replies in a turn', MAX_REPLIES);
    turn.identify(dig(created, 'chat_id'));
    turn.alias(replyId);
    turn.busy();
  }

  function onDelta(delta: unknown, replyId: string | undefined): void {
    const phase = dig(delta, 'phase');
    if (phase === 'KeepAlive') return;
    answering = phase === 'answer';
    turn.progress(mode.phase ?? lookUp(PREPARING, phase) ?? (answering ? 'streaming' : 'thinking'));
    if (isQuotaNotice(delta)) turn.fail('rate_limit');
    const finished = mayEndReply(delta, mode);
    if (finished && replyId) unfinished.delete(replyId);
    endsOnClose = finished && unfinished.size <= (replyId ? 0 : 1);
    // The phases of a research have not been recorded, and an answer may be one among them.
    if (endsOnClose && answering && mode.phase !== 'background') turn.end(mode.outcome);
  }

  function onFrame(frame: unknown): void {
    const delta = dig(frame, 'choices', 0, 'delta');
    if (dig(frame, 'error')) turn.end(failureOf(dig(frame, 'error')));
    else if (dig(frame, 'response.stopped')) turn.stop();
    else if (dig(frame, 'response.created')) onCreated(dig(frame, 'response.created'));
    else if (isObject(delta)) onDelta(delta, textAt(frame, 'response_id'));
    else if (!BOOKKEEPING.some((key) => dig(frame, key))) connection.unrecognised(frame);
  }

  const events = sse(({ data }) => {
    if (data.trim() !== '[DONE]') onFrame(parseJson(data));
    else if (answering) turn.end(mode.outcome);
  });
  return {
    push: (chunk) => events.push(chunk),
    end() {
      events.end();
      if (endsOnClose) turn.end(mode.outcome);
    },
  };
}
