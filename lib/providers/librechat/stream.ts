import { parseJson } from '../../wire/json';
import type { Sink } from '../../wire/sink';
import { sse } from '../../wire/sse';
import { dig, listAt, lookUp, textAt } from '../shared/json';
import { asking, COMPLETED, TRUNCATED } from '../shared/outcome';
import type { Activity, Connection, Outcome, TurnHandle } from '../types';
import { knownReason } from './errors';
import { SignIns } from './sign-ins';
import { actionIn, outcomeOf, promptIdIn, reportAction } from './state';

const STEP_ACTIVITIES: Record<string, Activity> = {
  on_message_delta: 'streaming',
  on_reasoning_delta: 'reasoning',
  on_run_step: 'thinking',
  on_run_step_delta: 'using_tools',
  on_subagent_update: 'using_tools',
};
/** Parts of the reply, which Assistants endpoints stream in place of steps. */
const PART_ACTIVITIES: Record<string, Activity> = { text: 'streaming', think: 'reasoning', tool_call: 'using_tools' };
/** A step's end may trail the ask that paused the job, so it must not count as the work that answers it. */
const BOOKKEEPING = /^(?:attachment|on_(?:token_usage|context_usage|steer_\w+|run_step_(?:completed|closed)))$/;
const FINISHES: Record<string, Outcome> = {
  // The agent has used up its steps, and the page offers to go on.
  tool_call_limit: asking('continue'),
  length: TRUNCATED,
};
const PLACEHOLDER_TITLE = 'New Chat';

/** Calls `onOver` after the stream's terminal frame. */
export function readStream(connection: Connection, turn: TurnHandle, onOver?: () => void): Sink {
  const signIns = new SignIns(turn);
  return sse(({ event, data }) => {
    if (event === 'attachment') return;
    const frame = parseJson(data);
    if (event === 'error') turn.fail(knownReason(frame) ?? 'provider');
    else if (dig(frame, 'final')) onFinal(turn, frame);
    else {
      if (!onUpdate(connection, turn, signIns, frame)) connection.unrecognised(frame);
      return;
    }
    onOver?.();
  });
}

/** Frames are told apart by key, in the page's own order. Returns whether this one was understood. */
function onUpdate(connection: Connection, turn: TurnHandle, signIns: SignIns, frame: unknown): boolean {
  if (dig(frame, 'created')) {
    turn.identify(dig(frame, 'message', 'conversationId'));
    turn.alias(dig(frame, 'message', 'messageId'));
    turn.busy();
    return true;
  }
  const step = textAt(frame, 'event');
  if (step) return signIns.onStep(step, dig(frame, 'data')) || onStep(turn, step, dig(frame, 'data'));
  if (dig(frame, 'sync')) {
    onSync(connection, turn, frame);
    signIns.onSync(frame);
    return true;
  }
  const activity = dig(frame, 'message') ? 'streaming' : lookUp(PART_ACTIVITIES, dig(frame, 'type'));
  if (activity) turn.progress(activity);
  return activity !== undefined;
}

function onStep(turn: TurnHandle, step: string, data: unknown): boolean {
  const activity = step.startsWith('on_summarize_') ? 'thinking' : lookUp(STEP_ACTIVITIES, step);
  if (activity) turn.progress(activity);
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
    turn.end(lookUp(FINISHES, dig(reply, 'finish_reason')) ?? COMPLETED);
  }
}

/** Such a frame only tells the page to fetch the state again. */
function onReconcile(turn: TurnHandle, frame: unknown): void {
  const isReplaced = dig(frame, 'reconcileReason') === 'generation_replaced';
  const outcome = outcomeOf(dig(frame, 'terminalStatus'));
  if (outcome && !isReplaced) turn.end(outcome);
  else turn.idle();
}
