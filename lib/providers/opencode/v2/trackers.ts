import { BoundedMap, MAX_LIVE_TURNS } from '../../shared/bounded';
import { COMPLETED } from '../../shared/outcome';
import type { Page } from '../../types';
import type { SessionTree } from '../session-tree';
import type { Delivery } from '../stream';
import type { SessionEvent } from './events';
import { TurnTracker } from './tracker';

const MODEL_OUTPUT = new Set<unknown>(['text', 'reasoning', 'tool_started']);

/** Routes each session's events to the tracker of its root. */
export class Trackers {
  readonly #trackers = new BoundedMap<string, TurnTracker>(MAX_LIVE_TURNS, {
    isLive: (tracker) => tracker.isConfirmed,
    onOverflow(tracker) {
      tracker.markUnconfirmed();
      tracker.turn.broke('over_limit');
    },
  });
  /** By session: a prompt that waits for its execution to start. */
  readonly #prompts = new BoundedMap<string, string>(MAX_LIVE_TURNS);
  /** By session: the revision at which an execution last started or ended. */
  readonly #changes = new BoundedMap<string, number>(MAX_LIVE_TURNS);
  #revision = 0;
  readonly #page: Page;
  readonly #sessions: SessionTree;

  constructor(page: Page, sessions: SessionTree) {
    this.#page = page;
    this.#sessions = sessions;
  }

  of(sessionId: string): TurnTracker | undefined {
    return this.#trackers.get(sessionId);
  }

  /** For a turn that a record has ended: work under its ids would be taken for its trailing events. */
  forget(sessionId: string): void {
    this.#trackers.delete(sessionId);
  }

  all(): [string, TurnTracker][] {
    return [...this.#trackers];
  }

  /** For a record that is being requested: returns a test of whether the stream has since outdated it for a session. */
  watchChanges(): (sessionId: string) => boolean {
    const revision = this.#revision;
    return (sessionId) => (this.#changes.get(sessionId) ?? 0) > revision;
  }

  findOrCreate(rootId: string, ...ids: (string | undefined)[]): TurnTracker {
    const found = this.#trackers.get(rootId);
    if (found) return found;
    const turn = this.#page.turn(rootId, this.#prompts.get(rootId), ...ids);
    const tracker = new TurnTracker(turn, () => this.#trackers.delete(rootId));
    this.#prompts.delete(rootId);
    this.#trackers.set(rootId, tracker);
    this.#sessions.describe(rootId);
    return tracker;
  }

  dispatch(sessionId: string, event: SessionEvent, delivery: Delivery): void {
    if (event.kind === 'started' || event.kind === 'ended') {
      this.#changes.set(sessionId, ++this.#revision);
      this.#sessions.update(sessionId, { isRunning: event.kind === 'started' });
    }
    // A sub-agent's session is always announced before its prompt, so one first heard of by a prompt is a root.
    if (event.kind === 'enqueued' && event.isPrompt) this.#sessions.assumeRoot(sessionId);
    this.#sessions.withRoot(sessionId, (rootId) => {
      if (event.kind === 'answer' || event.kind === 'ask') this.#onAskEvent(sessionId, rootId, event, delivery);
      else if (rootId === sessionId) this.#onOwnEvent(sessionId, event, delivery);
      else this.#onSubAgentEvent(sessionId, rootId, event, delivery);
    });
  }

  #onAskEvent(sessionId: string, rootId: string, event: SessionEvent, { stream }: Delivery): void {
    if (event.kind === 'ask') {
      const tracker = this.findOrCreate(rootId);
      tracker.markRunning(sessionId === rootId ? undefined : sessionId);
      tracker.onAsk(tracker.turn.via(stream), sessionId, event);
    } else if (event.kind === 'answer') {
      const tracker = this.#trackers.get(rootId);
      if (tracker) tracker.onAnswer(tracker.turn.via(stream), event.id, event.refused);
      else this.#page.turn(rootId).answer(event.id);
    }
  }

  #onOwnEvent(sessionId: string, event: SessionEvent, delivery: Delivery): void {
    const { stream, eventId, position } = delivery;
    const tracker = this.#trackerFor(sessionId, event, delivery);
    if (!tracker) {
      if (event.kind === 'enqueued' && event.isPrompt) this.#prompts.set(sessionId, event.itemId);
      // Its start came before this stream did. The end counts if another tab, or this one before a reload, saw it.
      if (event.kind === 'ended' && event.outcome) stream.turn(sessionId).end(event.outcome);
      return;
    }
    const turn = tracker.turn.via(stream);
    switch (event.kind) {
      case 'started':
        turn.alias(eventId);
        tracker.onStarted(turn);
        break;
      case 'work':
        if (!tracker.isLimited) tracker.onWork(turn, event, position);
        break;
      case 'retry':
        tracker.onRetry(turn, event);
        break;
      case 'enqueued':
        tracker.onEnqueued(event.itemId, event.jobId);
        break;
      case 'dequeued':
        tracker.onDequeued(event.itemId);
        break;
      case 'ended':
        tracker.onEnded(turn, sessionId, event);
        break;
      case 'command_ended':
        if (tracker.isCommand) tracker.onEnded(turn, sessionId, { outcome: COMPLETED });
    }
  }

  /** Creates the tracker if the event shows that a turn is running. */
  #trackerFor(sessionId: string, event: SessionEvent, { stream, eventId }: Delivery): TurnTracker | undefined {
    const found = this.#trackers.get(sessionId);
    const isOutput = event.kind === 'work' && MODEL_OUTPUT.has(event.type);
    // The last turn has failed or was lost, so under its ids the new work would be ignored.
    const isNewTurn =
      found &&
      (found.isLimited ? isOutput || event.kind === 'started' : !found.isConfirmed && event.kind === 'started');
    if (found && !isNewTurn) return found;
    this.#trackers.delete(sessionId);
    if (isNewTurn || event.kind === 'started' || event.kind === 'command_started') {
      const tracker = this.findOrCreate(sessionId, eventId);
      tracker.isCommand = event.kind === 'command_started';
      tracker.turn.via(stream).busy(tracker.isCommand ? 'using_tools' : 'streaming');
      return tracker;
    }
    const isMidway = event.kind === 'retry' || (event.kind === 'work' && event.type !== 'update');
    return isMidway ? this.findOrCreate(sessionId) : undefined;
  }

  #onSubAgentEvent(sessionId: string, rootId: string, event: SessionEvent, { stream, position }: Delivery): void {
    this.#withdraw(sessionId);
    const tracker = this.#trackers.get(rootId);
    if (!tracker) return;
    const turn = tracker.turn.via(stream);
    if (event.kind === 'ended') tracker.onSubAgentEnded(turn, sessionId);
    else if (event.kind === 'started' || event.kind === 'retry' || (event.kind === 'work' && event.type !== 'update')) {
      tracker.markRunning(sessionId);
      if (event.kind === 'work') turn.progress(tracker.activity, position);
    }
  }

  /** Quietly ends the row of a sub-agent that was taken for a root because its record came late. */
  #withdraw(sessionId: string): void {
    this.#trackers.get(sessionId)?.turn.stop();
    this.#trackers.delete(sessionId);
  }
}
