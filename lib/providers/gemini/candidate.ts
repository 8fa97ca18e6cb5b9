/** Classifies a reply. Its phase is not enough: a plan and the start of a long job are marked finished too. */
import { asking, COMPLETED, failed } from '../shared/outcome';
import type { Outcome } from '../types';
import { slot, textSlot } from './rpc';

export type ReplyStatus =
  | 'writing'
  | 'finished'
  | 'failed'
  /** A research plan that waits to be confirmed. */
  | 'plan'
  /** A placeholder for research or Deep Think. */
  | 'job'
  /** A placeholder for a video. */
  | 'video'
  /** It is not being written, and has no result. */
  | 'abandoned';

const PHASE_FINISHED = 2;
const RESEARCH_PLANNED = 2;
const RESEARCH_STARTED = 3;

/** A failure that arrives as an ordinary reply. It is localised, and only its English wording is known. */
const APOLOGY = 'Sorry, something went wrong. Please try your request again.';

function textOf(candidate: unknown): string {
  return textSlot(candidate, 1, 0) ?? '';
}

function hasWidget(candidate: unknown, name: string): boolean {
  return textOf(candidate).includes(`://googleusercontent.com/${name}/`);
}

/** Each frame repeats the whole reply, so growth is told by its sizes. */
export function sizesOf(candidate: unknown): { text: number; thoughts: number } {
  return { text: textOf(candidate).length, thoughts: textSlot(candidate, 37, 0, 0)?.length ?? 0 };
}

export function hasPhase(candidate: unknown): boolean {
  return slot(candidate, 8, 0) !== undefined;
}

export function jobIdOf(candidate: unknown): string | undefined {
  return textSlot(candidate, 12, 56, 0, 2) ?? textSlot(candidate, 30, 0, 3);
}

/** `expectsVideo`: the turn called the video tool, so only the video ends it. */
export function statusOf(candidate: unknown, expectsVideo: boolean): ReplyStatus {
  const finished = slot(candidate, 8, 0) === PHASE_FINISHED;
  const research = researchStatus(candidate, finished);
  if (research) return research;
  if (hasWidget(candidate, 'agentic_processing_chip')) return 'job';
  if (finished && textOf(candidate).trim() === APOLOGY) return 'failed';
  const hasVideo = slot(candidate, 12, 59) !== undefined;
  if (!hasVideo && (expectsVideo || hasWidget(candidate, 'video_gen_chip'))) return 'video';
  if (finished) return 'finished';
  return slot(candidate, 12, 6, 0) === undefined ? 'abandoned' : 'writing';
}

/** The stream and the chat's history share this, so that both give a plan's ask the same id. */
export function outcomeOf(status: ReplyStatus | undefined, turnId: string): Outcome | undefined {
  if (status === 'failed') return failed('provider');
  if (status === 'plan') return asking('permission', `plan:${turnId}`);
  return status === 'finished' ? COMPLETED : undefined;
}

function researchStatus(candidate: unknown, finished: boolean): ReplyStatus | undefined {
  const state = slot(candidate, 12, 69);
  const report = textSlot(candidate, 30, 0, 4);
  if (report) return state === RESEARCH_STARTED ? 'finished' : undefined;
  if (state === RESEARCH_STARTED) return 'job';
  // Canvas replies have this chip too, but with their document already written.
  if (finished && report === '' && hasWidget(candidate, 'immersive_entry_chip')) {
    return state === undefined ? 'job' : 'abandoned';
  }
  const isPlan =
    state === RESEARCH_PLANNED ||
    slot(candidate, 12, 55) !== undefined ||
    hasWidget(candidate, 'deep_research_confirmation_content');
  return finished && isPlan ? 'plan' : undefined;
}
