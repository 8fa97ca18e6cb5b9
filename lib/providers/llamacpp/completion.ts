/** One model call, streamed in OpenAI's chunk format. A turn with tools makes several. */
import type { FailureReason } from '../../model/vocabulary';
import { parseJson } from '../../wire/json';
import { sse } from '../../wire/sse';
import { isSuccess, reasonForStatus } from '../shared/http';
import { dig, isObject, listAt, numberAt, textAt } from '../shared/json';
import { failed } from '../shared/outcome';
import { readSendResponse } from '../shared/send-response';
import type { Activity, Connection, ResponseReader, TurnHandle } from '../types';
import type { ToolCall } from './tool-loop';

/** A queued prompt is sent once the reply ahead of it is saved, which is slow on a machine busy with its model. */
const QUEUED_PROMPT_MS = 2500;
/** Nothing is ever retried. This is only time enough to learn that the cause was a reload. */
const BREAK_GRACE_MS = 2000;
const MAX_CALLS = 64;

function activityOf(chunk: unknown): Activity | undefined {
  const delta = dig(chunk, 'choices', 0, 'delta');
  if (dig(delta, 'content')) return 'streaming';
  if (dig(delta, 'reasoning_content')) return 'reasoning';
  if (dig(delta, 'tool_calls')) return 'using_tools';
  // On a slow machine, minutes can pass between two reports on the reading of a prompt.
  return dig(chunk, 'prompt_progress') ? 'thinking' : undefined;
}

function reasonFor(error: unknown): FailureReason {
  const code = numberAt(error, 'code');
  if (code === 401) return 'model_key';
  return code !== undefined && code >= 400 ? reasonForStatus(code) : 'provider';
}

export function readCompletion(
  exchange: Connection,
  turn: TurnHandle,
  onTools: (calls: ToolCall[]) => void,
): ResponseReader {
  const calls: ToolCall[] = [];
  let finish: string | undefined;
  let isOver = false;

  function fail(reason: FailureReason): void {
    isOver = true;
    turn.fail(reason);
  }

  /** The page goes by the calls it got, whatever the finish reason says. */
  function conclude(): void {
    if (!finish) return;
    isOver = true;
    if (calls.length > 0 || finish === 'tool_calls') onTools(calls);
    else if (finish === 'stop' || finish === 'length')
      turn.complete({ holdMs: QUEUED_PROMPT_MS, truncated: finish === 'length' || undefined });
    else turn.idle();
  }

  function onChunk(chunk: unknown): void {
    const choice = dig(chunk, 'choices', 0);
    const activity = activityOf(chunk);
    finish ??= textAt(choice, 'finish_reason');
    for (const call of listAt(choice, 'delta', 'tool_calls')) {
      const name = textAt(call, 'function', 'name');
      if (name && calls.length < MAX_CALLS) calls.push({ id: textAt(call, 'id'), name });
    }
    if (activity) turn.progress(activity);
    else if (isObject(choice)) turn.busy();
    else if (!Array.isArray(dig(chunk, 'choices'))) exchange.unrecognised(chunk);
  }

  function onData(data: string): void {
    if (isOver) return;
    const chunk = parseJson(data);
    const error = dig(chunk, 'error');
    if (data.trim() === '[DONE]') conclude();
    // The page ignores an error inside the stream, and shows the reply as if it were whole.
    else if (error) fail(reasonFor(error));
    else onChunk(chunk);
  }

  return readSendResponse(turn, {
    // The server has no accounts, only an API key.
    statuses: { 401: failed('model_key') },
    stream: () => sse(({ data }) => onData(data)),
    closed(how, head): void {
      if (isOver || (head && !isSuccess(head))) return;
      // Stop sends nothing: the page just drops the request.
      if (how === 'aborted') turn.stop();
      else turn.broke(how === 'failed' ? 'network' : 'closed', { graceMs: BREAK_GRACE_MS });
    },
  });
}
