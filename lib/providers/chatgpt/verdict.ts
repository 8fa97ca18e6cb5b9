import type { AskReason, FailureReason, Phase } from '../../model/vocabulary';
import type { TurnHandle } from '../types';
import { isAnswer, isFinalPicture, isFinished, isStep, type Message, type Research } from './message';

/** How a turn stands once its stream is over. The same judgement serves live traffic and history. */
export type Verdict =
  | { kind: 'answered' }
  | { kind: 'asking'; reason: AskReason; id: string | undefined }
  | { kind: 'failed'; reason: FailureReason }
  | { kind: 'stopped' }
  | { kind: 'job'; phase: Phase }
  | { kind: 'unfinished' };

const ANSWERED: Verdict = { kind: 'answered' };
const SHORT_JOB: Verdict = { kind: 'job', phase: 'thinking' };
const LONG_JOB: Verdict = { kind: 'job', phase: 'background' };

const RESEARCH_VERDICTS: Record<Research, Verdict> = {
  running: LONG_JOB,
  completed: ANSWERED,
  failed: { kind: 'failed', reason: 'provider' },
  rate_limited: { kind: 'failed', reason: 'rate_limit' },
};

/** The busy values of a conversation's `async_status`. */
export const ASYNC = { streaming: 3, realtime: 5, realtimeBusy: 6, background: 7 } as const;

export function isBusyStatus(status: unknown): status is number {
  return Object.values<unknown>(ASYNC).includes(status);
}

/**
 * `messages` are those of one turn, in order. `asyncStatus` is absent unless the conversation is busy.
 * `streamIsOver` is false for history, which may have been read between two steps.
 */
export function judge(messages: Message[], asyncStatus: number | undefined, streamIsOver: boolean): Verdict {
  const shown = messages.filter(isStep);
  const last = shown.at(-1);
  const newest = shown.findLast((message) => isAnswer(message) && (message.endsTurn || !isFinished(message)));
  const answer = newest && isFinished(newest) && !awaitsPicture(shown, newest) ? newest : undefined;

  if (last?.finishType === 'interrupted' || newest?.finishType === 'interrupted') return { kind: 'stopped' };
  return (
    judgeAsk(last, answer) ??
    judgeResearch(messages) ??
    judgeWork(shown, answer, asyncStatus, streamIsOver) ?? { kind: last?.denied ? 'stopped' : 'unfinished' }
  );
}

function judgeAsk(last: Message | undefined, answer: Message | undefined): Verdict | undefined {
  if (last?.ask) return { kind: 'asking', reason: last.ask, id: last.id };
  if (answer?.hasForm) return { kind: 'asking', reason: 'question', id: answer.id };
  const isCutShort = last && isAnswer(last) && last.finishType === 'max_tokens';
  return isCutShort ? { kind: 'asking', reason: 'continue', id: last.id } : undefined;
}

function judgeResearch(messages: Message[]): Verdict | undefined {
  const research = messages.findLast((message) => message.research)?.research;
  return research && RESEARCH_VERDICTS[research];
}

function judgeWork(
  shown: Message[],
  answer: Message | undefined,
  asyncStatus: number | undefined,
  streamIsOver: boolean,
): Verdict | undefined {
  if (asyncStatus === ASYNC.realtime || asyncStatus === ASYNC.realtimeBusy) return LONG_JOB;
  // A tool's chart or screenshot is a picture too, and more work follows it.
  const wantsPicture = shown.some(belongsToImageJob) || (streamIsOver && asyncStatus === undefined);
  if (wantsPicture && endsInPicture(shown, answer)) return ANSWERED;
  if (awaitsPicture(shown) && !answer?.hasText) return SHORT_JOB;
  if (shown.some((message) => message.isPlaceholder && !isFinished(message))) return SHORT_JOB;
  if (asyncStatus === ASYNC.background) return LONG_JOB;
  if (answer) return ANSWERED;
  return asyncStatus === undefined ? undefined : SHORT_JOB;
}

function belongsToImageJob({ startsImageJob, isPlaceholder, isDraftPicture }: Message): boolean {
  return startsImageJob || isPlaceholder || isDraftPicture !== undefined;
}

/** An image job began (after `since`, if given), and its picture has not come. */
function awaitsPicture(shown: Message[], since?: Message): boolean {
  const start = shown.findLastIndex((message) => message.startsImageJob || message.isDraftPicture);
  return start > (since ? shown.indexOf(since) : -1) && !shown.slice(start).some(isFinalPicture);
}

/** A picture is the answer when nothing follows it but a finished remark. */
function endsInPicture(shown: Message[], answer: Message | undefined): boolean {
  const index = shown.findLastIndex(isFinalPicture);
  if (index < 0) return false;
  return shown.slice(index + 1).every((message) => message === answer);
}

/** Reports a verdict that ends the turn; false for any other. An ask ends it too: its answer is sent as a new one. */
export function reportEnd(turn: TurnHandle, verdict: Verdict): boolean {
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
