/** Classifies a reply. Its phase is not enough: a plan and the start of a long job are marked finished too. */
import { asking, COMPLETED, failed } from '../shared/outcome';
import type { Outcome } from '../types';
import { slot, textSlot } from './rpc';

export type ReplyStatus =
  | 'unfinished'
  | 'finished'
  | 'failed'
  /** A research plan that waits to be confirmed. */
  | 'plan'
  /** A placeholder for research, Deep Think or a Task. */
  | 'job'
  /** A placeholder for a video. */
  | 'video'
  /** Research that has left its running state without a report. */
  | 'no_report';

const PHASE_FINISHED = 2;
const RESEARCH_PLANNED = 2;
const RESEARCH_STARTED = 3;

/** Failures that arrive as an ordinary reply. They are localised, and only their English wording is known. */
const APOLOGY = 'Sorry, something went wrong. Please try your request again.';
const DEEP_THINK_NOT_RUN = /A lot of people are using Deep Think|didn['’]t count against your Deep Think limit/;
/** A longer reply that has those words is quoting them. */
const MAX_NOTICE_LENGTH = 400;

export function textOf(candidate: unknown): string {
  return textSlot(candidate, 1, 0) ?? '';
}

export function isFinished(candidate: unknown): boolean {
  return slot(candidate, 8, 0) === PHASE_FINISHED;
}

export function jobIdOf(candidate: unknown): string | undefined {
  return textSlot(candidate, 12, 56, 0, 2) ?? textSlot(candidate, 30, 0, 3);
}

export function hasVideo(candidate: unknown): boolean {
  return slot(candidate, 12, 59) !== undefined;
}

export function statusOf(candidate: unknown, finished: boolean = isFinished(candidate)): ReplyStatus {
  if (finished && isFailureNotice(candidate)) return 'failed';
  const research = researchStatus(candidate, finished);
  if (research) return research;
  if (hasWidget(candidate, 'agentic_processing_chip')) return 'job';
  if (hasWidget(candidate, 'video_gen_chip') && !hasVideo(candidate)) return 'video';
  return finished ? 'finished' : 'unfinished';
}

/** Live replies and the chat's history share this, so that both give a plan's ask the same id. */
export function outcomeOf(status: ReplyStatus, turnId: string): Outcome | undefined {
  if (status === 'failed') return failed('provider');
  if (status === 'plan') return asking('permission', `plan:${turnId}`);
  return status === 'finished' ? COMPLETED : undefined;
}

function hasWidget(candidate: unknown, name: string): boolean {
  return textOf(candidate).includes(`://googleusercontent.com/${name}/`);
}

function isFailureNotice(candidate: unknown): boolean {
  if (hasVideo(candidate)) return false;
  const text = (hasWidget(candidate, 'card_content') && textSlot(candidate, 22, 0)) || textOf(candidate);
  return text.length <= MAX_NOTICE_LENGTH && (text.trim() === APOLOGY || DEEP_THINK_NOT_RUN.test(text));
}

function researchStatus(candidate: unknown, finished: boolean): ReplyStatus | undefined {
  const state = Number(slot(candidate, 12, 69) ?? 0);
  const report = textSlot(candidate, 30, 0, 4);
  // A Canvas reply has a document and the chip too, but no research state.
  if (report) return state >= RESEARCH_STARTED ? 'finished' : undefined;
  if (state === RESEARCH_STARTED) return 'job';
  if (state > RESEARCH_STARTED) return 'no_report';
  if (!finished) return undefined;
  if (report === '' && hasWidget(candidate, 'immersive_entry_chip')) return state ? 'no_report' : 'job';
  const isPlan =
    state === RESEARCH_PLANNED ||
    slot(candidate, 12, 55) !== undefined ||
    hasWidget(candidate, 'deep_research_confirmation_content');
  return isPlan ? 'plan' : undefined;
}
