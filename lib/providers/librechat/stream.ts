import type { Phase } from '../../model/vocabulary';
import { parseJson } from '../../wire/json';
import type { Sink } from '../../wire/sink';
import { sse } from '../../wire/sse';
import { dig, listAt, lookUp, textAt } from '../shared/json';
import type { Connection, TurnHandle } from '../types';
import { knownReason } from './errors';
import { actionIn, outcomeOf, promptIdIn, reportAction } from './state';

const STEP_PHASES: Record<string, Phase> = {
  on_message_delta: 'streaming',
  on_reasoning_delta: 'thinking',
  on_run_step: 'thinking',
  on_run_step_delta: 'thinking',
  on_subagent_update: 'thinking',
};
/** Parts of the reply, which Assistants endpoints stream in place of steps. */
const PART_PHASES: Record<string, Phase> = { text: 'streaming', think: 'thinking', tool_call: 'thinking' };
/** A step's end may trail the ask that paused the job, so it must not count as the work that answers it. */
const BOOKKEEPING = /^(?:attachment|on_(?:token_usage|context_usage|steer_\w+|run_step_(?:completed|closed)))$/;
const PLACEHOLDER_TITLE = 'New Chat';

/** Calls `onOver` after the stream's terminal frame. */
export function readStream(connection: Connection, turn: TurnHandle, onOver?: () => void): Sink {
  return sse(({ event, data }) => {
    if (event === 'attachment') return;
    const frame = parseJson(data);
    if (event === 'error') turn.fail(knownReason(frame) ?? 'provider');
    else if (dig(frame, 'final')) onFinal(turn, frame);
    else {
      if (!onUpdate(connection, turn, frame)) connection.unrecognised(frame);
      return;
    }
    onOver?.();
  });
}

/** Frames are told apart by key, in the page's own order. Returns whether this one was understood. */
function onUpdate(connection: Connection, turn: TurnHandle, frame: unknown): boolean {
  if (dig(frame, 'created')) {
    turn.identify(dig(frame, 'message', 'conversationId'));
    turn.alias(dig(frame, 'message', 'messageId'));
    turn.busy();
    return true;
  }
  const step = textAt(frame, 'event');
  if (step) return onStep(turn, step, dig(frame, 'data'));
  if (dig(frame, 'sync')) {
    onSync(connection, turn, frame);
    return true;
  }
  const phase = dig(frame, 'message') ? 'streaming' : lookUp(PART_PHASES, dig(frame, 'type'));
  if (phase) turn.progress(phase);
  return phase !== undefined;
}

function onStep(turn: TurnHandle, step: string, data: unknown): boolean {
  const phase = step.startsWith('on_summarize_') ? 'thinking' : lookUp(STEP_PHASES, step);
  if (phase) turn.progress(phase);
  else if (step === 'on_pending_action') reportAction(turn, data);
  else if (step === 'title') turn.describe({ title: textAt(data, 'title') });
  else return BOOKKEEPING.test(step);
  return true;
}

/** A replay of the steps so far. One that names no prompt may be of a turn that has ended, and must not reopen it. */
function onSync(connection: Connection, turn: TurnHandle, frame: unknown): void {
  const promptId = promptIdIn(frame);
  turn.alias(promptId);
  (promptId || !turn.threadId ? turn : connection.record(turn.threadId)).busy();
  reportAction(turn, actionIn(frame));
}

function onFinal(turn: TurnHandle, frame: unknown): void {
  turn.identify(dig(frame, 'conversation', 'conversationId'));
  const title = textAt(frame, 'conversation', 'title');
  if (title && title !== PLACEHOLDER_TITLE) turn.describe({ title });

  const reply = dig(frame, 'responseMessage');
  const error = dig(reply, 'error') ? reply : listAt(reply, 'content').find((part) => dig(part, 'type') === 'error');
  if (dig(frame, 'aborted')) turn.stop();
  else if (dig(frame, 'reconcile')) onReconcile(turn, frame);
  else if (error) turn.fail(knownReason(error) ?? 'provider');
  else {
    turn.answer();
    turn.complete();
  }
}

/** Such a frame only tells the page to fetch the state again. */
function onReconcile(turn: TurnHandle, frame: unknown): void {
  const isReplaced = dig(frame, 'reconcileReason') === 'generation_replaced';
  const outcome = outcomeOf(dig(frame, 'terminalStatus'));
  if (outcome && !isReplaced) turn.end(outcome);
  else turn.idle();
}
