import type { AskReason, FailureReason, Phase } from '../../model/vocabulary';
import type { Turn } from '../types';
import { isAnswer, isFinalPicture, isFinished, isWork, type Message } from './message';

/** How a turn stands once its stream is over. The same judgement serves live traffic and history. */
export type Verdict =
  | { kind: 'answered' }
  | { kind: 'asking'; reason: AskReason; id: string | undefined }
  | { kind: 'failed'; reason: FailureReason }
  | { kind: 'stopped' }
  | { kind: 'job'; phase: Phase }
  | { kind: 'unfinished' };

/** The busy values of a conversation's `async_status`. */
export const ASYNC = { streaming: 3, realtime: 5, realtimeBusy: 6, background: 7 } as const;

export function isBusyStatus(status: unknown): status is number {
  return Object.values<unknown>(ASYNC).includes(status);
}

/** `messages` are those of one turn, in order. `asyncStatus` is absent unless the conversation is busy. */
export function judge(messages: Message[], asyncStatus: number | undefined): Verdict {
  const shown = messages.filter((message) => isWork(message) && (!message.hidden || message.ask));
  const last = shown.findLast((message) => message.contentType !== 'reasoning_recap');
  const answer = shown.findLast((message) => isAnswer(message) && (message.endsTurn || !isFinished(message)));
  const answered = answer !== undefined && isFinished(answer) && !awaitsPicture(shown, answer);

  if (shown.at(-1)?.finishType === 'interrupted' || answer?.finishType === 'interrupted') return { kind: 'stopped' };
  if (last?.ask) return { kind: 'asking', reason: last.ask, id: last.id };
  if (answered && answer.hasForm) return { kind: 'asking', reason: 'question', id: answer.id };
  if (last && isAnswer(last) && last.finishType === 'max_tokens') {
    return { kind: 'asking', reason: 'continue', id: last.id };
  }

  const research = messages.findLast((message) => message.research)?.research;
  if (research === 'running') return { kind: 'job', phase: 'background' };
  if (research === 'completed') return { kind: 'answered' };
  if (research) return { kind: 'failed', reason: research === 'failed' ? 'provider' : 'rate_limit' };

  if (asyncStatus === ASYNC.realtime || asyncStatus === ASYNC.realtimeBusy) return { kind: 'job', phase: 'background' };
  if (hasDeliveredPicture(shown, answered)) return { kind: 'answered' };
  if (awaitsPicture(shown) && !answered) return { kind: 'job', phase: 'thinking' };
  if (shown.some((message) => message.isPlaceholder && !isFinished(message))) return { kind: 'job', phase: 'thinking' };
  if (asyncStatus === ASYNC.background) return { kind: 'job', phase: 'background' };
  if (answered) return { kind: 'answered' };
  if (asyncStatus !== undefined) return { kind: 'job', phase: 'thinking' };
  return { kind: last?.denied ? 'stopped' : 'unfinished' };
}

/** An image job began (after `since`, if given), and its picture has not come. */
function awaitsPicture(shown: Message[], since?: Message): boolean {
  const start = shown.findLastIndex((message) => message.startsImageJob || message.isDraftPicture);
  return start > (since ? shown.indexOf(since) : -1) && !shown.slice(start).some(isFinalPicture);
}

/** A picture is the answer when nothing follows it but a finished remark. */
function hasDeliveredPicture(shown: Message[], answered: boolean): boolean {
  const index = shown.findLastIndex(isFinalPicture);
  if (index < 0) return false;
  return shown.slice(index + 1).every((message) => answered && isAnswer(message));
}

/** Reports a verdict that ends the turn; false for any other. An ask ends it too: its answer is sent as a new one. */
export function reportEnd(turn: Turn, verdict: Verdict): boolean {
  switch (verdict.kind) {
    case 'asking':
      turn.ask(verdict.reason, { id: verdict.id });
      turn.complete();
      return true;
    case 'answered':
      turn.complete();
      return true;
    case 'failed':
      turn.fail(verdict.reason);
      return true;
    case 'stopped':
      turn.stop();
      return true;
    default:
      return false;
  }
}
