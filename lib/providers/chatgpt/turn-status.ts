import type { Phase } from '../../model/vocabulary';
import { asking, COMPLETED, failed, STOPPED } from '../shared/outcome';
import type { Failure, Outcome } from '../types';
import { isAnswer, isFinalPicture, isFinished, isStep, type Message, type Research } from './message';

/** A turn's status once its stream is over, from live traffic or from history. */
export type TurnStatus = Outcome | { kind: 'job'; phase: Phase } | { kind: 'unfinished' };

export function isOutcome(status: TurnStatus): status is Outcome {
  return status.kind !== 'job' && status.kind !== 'unfinished';
}

const SHORT_JOB: TurnStatus = { kind: 'job', phase: 'thinking' };
const LONG_JOB: TurnStatus = { kind: 'job', phase: 'background' };

const RESEARCH_STATUSES: Record<Research, TurnStatus> = {
  unknown: { kind: 'unfinished' },
  running: LONG_JOB,
  completed: COMPLETED,
  failed: failed('provider'),
  rate_limited: failed('rate_limit'),
};

/** The `async_status` of a conversation whose job has ended. It is null once read. */
export const UNREAD = 4;

/** The busy values of a conversation's `async_status`. */
export const ASYNC = { streaming: 3, realtime: 5, realtimeBusy: 6, background: 7 } as const;

export function isBusyStatus(status: unknown): status is number {
  return Object.values<unknown>(ASYNC).includes(status);
}

/**
 * `messages` are those of one turn, in order. `asyncStatus` is absent unless the conversation is busy.
 * `streamIsOver` is false for history, which may have been read between two steps.
 */
export function statusOf(messages: Message[], asyncStatus: number | undefined, streamIsOver: boolean): TurnStatus {
  const shown = messages.filter(isStep);
  const last = shown.at(-1);
  const newest = shown.findLast((message) => isAnswer(message) && (message.endsTurn || !isFinished(message)));
  const answer = newest && isFinished(newest) && !awaitsPicture(shown, newest) ? newest : undefined;

  if (last?.finishType === 'interrupted' || newest?.finishType === 'interrupted') return STOPPED;
  const limit = toolLimitIn(messages);
  if (last?.role === 'assistant' && last.isError) return limit ?? failed('provider');
  const status: TurnStatus =
    askStatus(last, answer) ??
    researchStatus(messages, asyncStatus) ??
    workStatus(shown, answer, asyncStatus, streamIsOver) ??
    (last?.denied ? STOPPED : { kind: 'unfinished' });
  // The job that a limit refused never starts, so the apology ends the turn whatever the conversation's status says.
  const isOver = status.kind === 'completed' || (status.kind === 'job' ? answer?.hasText : streamIsOver);
  return limit && isOver && status.kind !== 'asking' ? limit : status;
}

export function toolLimitIn(messages: Message[]): Failure | undefined {
  if (!messages.some((message) => message.isToolLimit)) return undefined;
  return failed('rate_limit', { resetAt: messages.findLast((message) => message.limitResetsAt)?.limitResetsAt });
}

export function askingTool({ ask, authorName }: Message): string | undefined {
  return ask === 'question' ? undefined : authorName;
}

function askStatus(last: Message | undefined, answer: Message | undefined): TurnStatus | undefined {
  if (last?.ask) return asking(last.ask, last.id, askingTool(last));
  if (answer?.hasForm) return asking('question', answer.id);
  const isCutShort = last && isAnswer(last) && last.finishType === 'max_tokens';
  return isCutShort ? asking('continue', last.id) : undefined;
}

function researchStatus(messages: Message[], asyncStatus: number | undefined): TurnStatus | undefined {
  const research = messages.findLast((message) => message.research)?.research;
  if (research === 'unknown' && asyncStatus !== undefined) return LONG_JOB;
  return research && RESEARCH_STATUSES[research];
}

function workStatus(
  shown: Message[],
  answer: Message | undefined,
  asyncStatus: number | undefined,
  streamIsOver: boolean,
): TurnStatus | undefined {
  if (asyncStatus === ASYNC.realtime || asyncStatus === ASYNC.realtimeBusy) return LONG_JOB;
  // A tool's chart or screenshot is a picture too, and more work follows it.
  const wantsPicture = shown.some(belongsToImageJob) || (streamIsOver && asyncStatus === undefined);
  if (wantsPicture && endsInPicture(shown, answer)) return COMPLETED;
  if (awaitsPicture(shown) && !answer?.hasText) return SHORT_JOB;
  // A job that declines leaves its placeholder unfinished, and says so in a later message.
  const isDeclined = answer?.hasText && answer === shown.at(-1);
  if (!isDeclined && shown.some((message) => message.isPlaceholder && !isFinished(message))) return SHORT_JOB;
  if (asyncStatus === ASYNC.background) return LONG_JOB;
  if (answer) return COMPLETED;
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
