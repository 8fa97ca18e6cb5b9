/** Follows one reply through its payloads, which are the same on all three transports. */
import type { FailureReason, Phase } from '../../model/vocabulary';
import { listAt } from '../shared/json';
import { failed } from '../shared/outcome';
import type { Activity, Outcome, TurnHandle } from '../types';
import { hasVideo, isFinished, jobIdOf, outcomeOf, type ReplyStatus, statusOf, textOf } from './candidate';
import { slot, textSlot, threadIdOf } from './rpc';

const TEMPORARY_CHAT = 2;
const TASK_RUNS_ELSEWHERE = 4;
/** The first text of a filtered reply. Later payloads replace it with a refusal. */
const FILTERED = "This request was blocked by Gemini's filters";
/** A reply that used a tool may end on an approval card, which only the page shows, a moment later. */
const APPROVAL_HOLD_MS = 2000;

export class Reply {
  #turnId = '';
  #status: ReplyStatus = 'unfinished';
  #failure: FailureReason | undefined;
  #sizes = { text: -1, thoughts: -1 };
  #isTask = false;
  #usedTool = false;
  #isHandedOff = false;
  #hasEnded = false;

  /** Its outcome has been reported. */
  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  /** Its connection is still needed: it has neither ended nor become a job. */
  get isOpen(): boolean {
    return !this.#hasEnded && !this.#isHandedOff;
  }

  get isAnswered(): boolean {
    return this.#status !== 'unfinished';
  }

  /** `isFinal`: the transport flags this payload as the reply's last. */
  read(turn: TurnHandle, payload: unknown, isFinal: boolean = false): void {
    this.#turnId = textSlot(payload, 1, 1) || this.#turnId;
    turn.identify(threadIdOf(slot(payload, 1, 0)));
    turn.alias(this.#turnId);
    if (slot(payload, 46) === TEMPORARY_CHAT) turn.describe({ temporary: true });
    const title = textSlot(payload, 10, 0);
    if (title) turn.describe({ title });
    const isFlaggedAsFailed = slot(payload, 31) === 1;
    if (this.#hasEnded) {
      if (isFlaggedAsFailed) turn.fail('provider');
      return;
    }

    const activity = slot(payload, 6);
    if (listAt(activity).length > 0) this.#readActivity(turn, activity);
    // The last payload of a Task or a video may come before there is any answer.
    const finishes = isFinal && !this.#isTask && this.#status !== 'video';
    const candidate = slot(payload, 4, 0);
    if (Array.isArray(candidate)) this.#readCandidate(turn, candidate, finishes || isFinished(candidate));
    else if (finishes && !this.isAnswered) this.#status = 'finished';
    if (isFlaggedAsFailed) this.#failure ??= 'provider';
  }

  /** Reports the outcome or the job that the payloads so far amount to, if any. */
  settle(turn: TurnHandle): void {
    const outcome = this.#failure ? failed(this.#failure) : outcomeOf(this.#status, this.#turnId);
    if (outcome) this.end(turn, outcome);
    else if (this.isOpen && (this.#status === 'job' || this.#status === 'video')) {
      this.#isHandedOff = true;
      turn.handOff(`job:${this.#turnId}`, this.#jobPhase());
    }
  }

  end(turn: TurnHandle, outcome: Outcome): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    const mayAsk = outcome.kind === 'completed' && (this.#isTask || this.#usedTool);
    turn.end(mayAsk ? { ...outcome, holdMs: APPROVAL_HOLD_MS } : outcome);
  }

  #readActivity(turn: TurnHandle, activity: unknown): void {
    const tool = textSlot(activity, 1, 0);
    const taskState = slot(activity, 12, 4, 0);
    this.#usedTool ||= Boolean(tool);
    this.#isTask ||= taskState !== undefined;
    if (!this.isAnswered && tool === 'video_generation') this.#status = 'video';
    if (!this.isAnswered && taskState === TASK_RUNS_ELSEWHERE) this.#status = 'job';
    this.#progress(turn, tool ? 'using_tools' : 'reasoning');
  }

  #readCandidate(turn: TurnHandle, candidate: unknown[], finished: boolean): void {
    turn.alias(jobIdOf(candidate));
    const text = textOf(candidate);
    if (text.startsWith(FILTERED)) this.#failure = 'policy';
    // Each payload repeats the whole reply, so only a change of size is progress.
    const sizes = { text: text.length, thoughts: JSON.stringify(slot(candidate, 37))?.length ?? 0 };
    if (text && sizes.text !== this.#sizes.text) this.#progress(turn, 'streaming');
    else if (sizes.thoughts !== this.#sizes.thoughts) this.#progress(turn, sizes.thoughts ? 'reasoning' : 'thinking');
    this.#sizes = sizes;

    const status = statusOf(candidate, finished);
    const awaitsVideo = this.#status === 'video' && !text && !hasVideo(candidate);
    if (status !== 'unfinished' && !awaitsVideo) this.#status = status;
  }

  #progress(turn: TurnHandle, activity: Activity): void {
    turn.progress(this.#isHandedOff || this.#status === 'job' ? this.#jobPhase() : activity);
    if (this.#isHandedOff) turn.release();
  }

  #jobPhase(): Phase {
    return this.#status === 'video' ? 'thinking' : 'background';
  }
}
