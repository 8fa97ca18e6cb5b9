import { BoundedMap, BoundedSet, MAX_LIVE_TURNS } from '../../shared/bounded';
import type { Connection, Page } from '../../types';
import { reportAsk } from '../reports';
import type { SessionTree } from '../session-tree';
import type { Delivery } from '../stream';
import type { SessionEvent } from './events';
import { TurnTracker } from './tracker';

const MAX_PROMPTS = 4 * MAX_LIVE_TURNS;

/** Routes each session's events to the tracker of its root. */
export class Trackers {
  readonly #trackers = new BoundedMap<string, TurnTracker>(MAX_LIVE_TURNS, {
    isLive: (tracker) => tracker.live && !tracker.unconfirmed,
    onOverflow: (tracker) => tracker.turn.broke('over_limit'),
  });
  readonly #prompts = new BoundedSet<string>(MAX_PROMPTS);
  /** By session: a prompt that the server has stored and not yet begun to answer. */
  readonly #unanswered = new BoundedMap<string, string>(MAX_LIVE_TURNS);
  readonly #sessions: SessionTree;
  readonly #page: Page;

  constructor(page: Page, sessions: SessionTree) {
    this.#page = page;
    this.#sessions = sessions;
  }

  of(sessionId: string): TurnTracker | undefined {
    return this.#trackers.get(sessionId);
  }

  live(): [string, TurnTracker][] {
    return [...this.#trackers].filter(([, tracker]) => tracker.live);
  }

  knowsPrompt(promptId: string): boolean {
    return this.#prompts.has(promptId);
  }

  /** A record says that the session is busy. */
  join(sessionId: string): TurnTracker {
    const tracker = this.#trackers.get(sessionId) ?? this.#begin(sessionId);
    tracker.live = true;
    tracker.unconfirmed = false;
    return tracker;
  }

  dispatch(sessionId: string, event: SessionEvent, delivery: Delivery): void {
    // A sub-agent's session is always announced before its prompt, so one first heard of by a prompt is a root.
    if (event.kind === 'prompt') this.#sessions.assumeRoot(sessionId);
    this.#sessions.withRoot(sessionId, (rootId) => {
      if (rootId === sessionId) this.#onOwnEvent(sessionId, event, delivery);
      else this.#onSubAgentEvent(sessionId, rootId, event, delivery);
    });
  }

  #onOwnEvent(sessionId: string, event: SessionEvent, delivery: Delivery): void {
    const { stream, position } = delivery;
    if (event.kind === 'prompt') {
      this.#onPrompt(sessionId, event.id, stream);
      return;
    }
    if (event.kind === 'work' && event.messageId && this.#prompts.has(event.messageId)) return;
    const tracker = this.#trackerFor(sessionId, event, delivery);
    if (!tracker) {
      if (event.kind === 'answer') stream.turn(sessionId).answer(event.id);
      return;
    }
    const turn = tracker.turn.via(stream);
    switch (event.kind) {
      case 'retry':
        tracker.onRetry(turn, event);
        break;
      case 'reply':
        tracker.onReply(turn, event, position);
        break;
      case 'work':
        tracker.onWork(turn, event, position);
        break;
      case 'ask':
        tracker.live = true;
        turn.alias(event.messageId);
        reportAsk(turn, event);
        break;
      case 'answer':
        if (event.refused) tracker.onRefusal();
        turn.answer(event.id);
        break;
      case 'error':
        tracker.onError(turn, event);
        break;
      case 'deleted':
      case 'idle':
        tracker.stopping ||= event.kind === 'deleted';
        tracker.finish(turn);
        this.#trackers.delete(sessionId);
    }
  }

  /** Creates the tracker if the event shows that a turn is running. */
  #trackerFor(sessionId: string, event: SessionEvent, { stream, eventId }: Delivery): TurnTracker | undefined {
    const tracker = this.#trackers.get(sessionId);
    const isWork = event.kind === 'work' && event.activity !== 'result';
    if (tracker?.limited && isWork) return this.#open(sessionId, stream, eventId);
    if (tracker) return tracker;
    const isStart = event.kind === 'busy' || (event.kind === 'error' && this.#unanswered.has(sessionId));
    if (isStart) return this.#open(sessionId, stream, eventId);
    const isMidway = isWork || event.kind === 'reply' || event.kind === 'ask' || event.kind === 'retry';
    return isMidway ? this.#begin(sessionId) : undefined;
  }

  /**
   * A prompt sent during a turn is queued and joins that turn. It still gets a new tracker: the turn's end may have
   * been missed, and under the old ids the new work would be taken for a replay.
   */
  #onPrompt(sessionId: string, promptId: string, stream: Connection): void {
    if (this.#prompts.has(promptId)) return;
    this.#prompts.add(promptId);
    this.#unanswered.set(sessionId, promptId);
    if (this.#trackers.get(sessionId)?.live) this.#open(sessionId, stream);
    else this.#trackers.delete(sessionId);
  }

  #onSubAgentEvent(sessionId: string, rootId: string, event: SessionEvent, { stream, position }: Delivery): void {
    const tracker = this.#trackers.get(rootId);
    if (event.kind === 'ask') reportAsk(tracker?.turn.via(stream) ?? stream.turn(rootId), event);
    if (event.kind === 'answer') (tracker?.turn.via(stream) ?? stream.turn(rootId)).answer(event.id);
    if (event.kind === 'work' && tracker?.live) tracker.turn.via(stream).progress('using_tools', position);
    if (event.kind === 'idle' || event.kind === 'answer') this.#retract(sessionId, stream);
  }

  /** Quietly ends the row of a sub-agent that was taken for a root because its record came late. */
  #retract(sessionId: string, stream: Connection): void {
    this.#trackers.get(sessionId)?.turn.via(stream).stop();
    this.#trackers.delete(sessionId);
  }

  #open(sessionId: string, stream: Connection, eventId?: string): TurnTracker {
    const tracker = this.#begin(sessionId, eventId);
    tracker.live = true;
    tracker.turn.via(stream).busy('streaming');
    return tracker;
  }

  #begin(sessionId: string, eventId?: string): TurnTracker {
    const tracker = new TurnTracker(this.#page.turn(sessionId, this.#unanswered.get(sessionId), eventId));
    this.#unanswered.delete(sessionId);
    this.#trackers.set(sessionId, tracker);
    this.#sessions.describe(sessionId);
    return tracker;
  }
}
