/** What the page fetches on load and on reconnecting. The stream replays nothing, so these fill the gap. */
import type { AskReason } from '../../../model/vocabulary';
import { BoundedMap, MAX_LIVE_TURNS } from '../../shared/bounded';
import { readRecord } from '../../shared/http';
import { dig, isObject, listAt, numberAt, textAt } from '../../shared/json';
import { COMPLETED } from '../../shared/outcome';
import type { Exchange, ResponseReader } from '../../types';
import type { SessionTree } from '../session-tree';
import { type History, parseHistory } from './history';
import { parseAsk, parseOutcome, parseSession } from './parse';
import { SHELL_WAIT_MS, type TurnTracker } from './tracker';
import type { Trackers } from './trackers';

const ASK_REASONS: AskReason[] = ['permission', 'question'];

interface AskList {
  exchange: Exchange;
  /** The order in which the lists were requested. */
  order: number;
  ids: string[];
}

export class Records {
  /** The list of active sessions has been read since the stream last broke. */
  #knowsActive = false;
  /** An outcome is a turn's end only if no sub-agent still works, so records wait here for that list. */
  readonly #deferred = new BoundedMap<string, () => void>(2 * MAX_LIVE_TURNS);
  /** By session and reason. */
  readonly #askLists = new BoundedMap<string, AskList>(2 * MAX_LIVE_TURNS);
  #listsRequested = 0;
  readonly #sessions: SessionTree;
  readonly #trackers: Trackers;

  constructor(sessions: SessionTree, trackers: Trackers) {
    this.#sessions = sessions;
    this.#trackers = trackers;
  }

  onStreamLost(): void {
    this.#knowsActive = false;
    this.#deferred.clear();
    this.#askLists.clear();
  }

  /** Every executing session. After a server's restart, a turn's absence here is the only sign of its end. */
  readActive(exchange: Exchange): ResponseReader {
    const hasChanged = this.#trackers.watchChanges();
    const trackedBefore = this.#trackers.all();
    return readRecord((body) => {
      const active = dig(body, 'data');
      if (!isObject(active)) return;
      const isAbsent = (sessionId: string): boolean => !active[sessionId] && !hasChanged(sessionId);
      for (const [rootId, tracker] of trackedBefore) {
        if (this.#trackers.of(rootId) === tracker) this.#dropAbsent(exchange, rootId, tracker, isAbsent);
      }
      const sessionIds = Object.keys(active).filter((sessionId) => !hasChanged(sessionId));
      let unresolved = sessionIds.length;
      if (unresolved === 0) this.#onActiveKnown();
      for (const sessionId of sessionIds) {
        this.#sessions.update(sessionId, { isRunning: true });
        this.#sessions.withRoot(sessionId, (rootId) => {
          const tracker = this.#join(sessionId, rootId);
          if (!tracker.isLimited) tracker.turn.recordVia(exchange).busy(tracker.activity);
          if (--unresolved === 0) this.#onActiveKnown();
        });
      }
    });
  }

  /** One session's record, or a list of them. */
  readSessions(exchange: Exchange, requestedId?: string): ResponseReader {
    if (requestedId) this.#sessions.expectRecord(requestedId);
    const hasChanged = this.#trackers.watchChanges();
    return readRecord((body) => {
      const records = [dig(body, 'data')].flat().flatMap((record) => {
        const sessionId = textAt(record, 'id');
        return sessionId ? [{ sessionId, record }] : [];
      });
      this.#sessions.updateAll(records.map(({ sessionId, record }) => [sessionId, parseSession(record)]));
      // Lists are newest first.
      for (const { sessionId, record } of records.slice(0, MAX_LIVE_TURNS)) {
        if (sessionId === requestedId || this.#trackers.of(sessionId)) this.#sessions.describe(sessionId);
        const outcome = parseOutcome(record);
        // The outcome stays in the record through the next execution.
        const isOver = (numberAt(record, 'time', 'idle') ?? 0) >= (numberAt(record, 'time', 'busy') ?? 0);
        // The messages of the session shown say more.
        if (!outcome || !isOver || dig(record, 'parentID') || sessionId === this.#sessions.shown()) continue;
        this.#whenActiveKnown(`record/${sessionId}`, () => {
          const tracker = this.#trackers.of(sessionId);
          if (hasChanged(sessionId) || tracker?.isConfirmed || tracker?.hadSubAgents) return;
          this.#trackers.forget(sessionId);
          exchange.unwatched(sessionId).end(outcome);
        });
      }
    });
  }

  readMessages(exchange: Exchange, sessionId: string): ResponseReader | undefined {
    const { searchParams } = exchange.url;
    if (searchParams.has('cursor') || searchParams.get('order') !== 'desc') return undefined;
    const hasChanged = this.#trackers.watchChanges();
    return readRecord((body) => {
      const history = parseHistory(listAt(body, 'data'));
      const subAgents = history.unreportedJobs.filter(({ kind }) => kind === 'sub_agent');
      this.#sessions.updateAll(subAgents.map(({ id }) => [id, { parent: sessionId }]));
      this.#whenActiveKnown(`messages/${sessionId}`, () => {
        this.#sessions.withRoot(sessionId, (rootId) => {
          if (rootId === sessionId && !hasChanged(sessionId)) this.#onHistory(exchange, sessionId, history);
        });
      });
    });
  }

  readAsks(exchange: Exchange, sessionId: string, reason: AskReason): ResponseReader {
    const order = this.#listsRequested++;
    const hasChanged = this.#trackers.watchChanges();
    return readRecord((body) => {
      if (!Array.isArray(dig(body, 'data')) || hasChanged(sessionId)) return;
      const asks = listAt(body, 'data').flatMap((listed) => parseAsk(reason, listed) ?? []);
      this.#askLists.set(`${sessionId}/${reason}`, { exchange, order, ids: asks.map(({ id }) => id) });
      this.#sessions.withRoot(sessionId, (rootId) => {
        for (const ask of asks) {
          const tracker = this.#join(sessionId, rootId);
          tracker.onAsk(tracker.turn.recordVia(exchange), sessionId, ask);
        }
        this.#whenActiveKnown(`asks/${rootId}`, () => this.#closeUnlisted(rootId));
      });
    });
  }

  #join(sessionId: string, rootId: string): TurnTracker {
    const tracker = this.#trackers.findOrCreate(rootId);
    tracker.markRunning(sessionId === rootId ? undefined : sessionId);
    return tracker;
  }

  #dropAbsent(exchange: Exchange, rootId: string, tracker: TurnTracker, isAbsent: (id: string) => boolean): void {
    const executing = [...(tracker.isExecuting ? [rootId] : []), ...tracker.subAgents];
    // A shell is never listed.
    if (executing.length === 0 && tracker.isConfirmed) return;
    if (executing.every(isAbsent)) {
      tracker.markUnconfirmed();
      const turn = tracker.turn.recordVia(exchange);
      turn.asksListed([]);
      turn.idle();
    }
    tracker.isExecuting &&= !isAbsent(rootId);
    for (const sessionId of executing.filter(isAbsent)) tracker.subAgents.delete(sessionId);
  }

  #onHistory(exchange: Exchange, sessionId: string, history: History): void {
    const { ids, outcome, endedAt = 0, retry, unreportedJobs } = history;
    const running = this.#trackers.of(sessionId);
    if (running?.isConfirmed) {
      for (const job of unreportedJobs) running.awaitJob(job);
      if (retry && running.isExecuting) running.onRetry(running.turn.recordVia(exchange), retry);
      return;
    }
    const turn = exchange.record(sessionId, ...ids).dated(endedAt || undefined);
    const jobs = outcome === COMPLETED ? unreportedJobs : [];
    const shellWaitMs = Math.min(SHELL_WAIT_MS, endedAt + SHELL_WAIT_MS - Date.now());
    // Nothing runs, so an unfinished reply or a sub-agent that never reported has died with the server.
    if (!outcome || jobs.some(({ kind }) => kind === 'sub_agent')) {
      if (ids.length > 0) turn.idle();
    } else if (jobs.length > 0 && shellWaitMs > 0) {
      const tracker = this.#trackers.findOrCreate(sessionId);
      tracker.turn.alias(...ids);
      for (const job of jobs) tracker.awaitJob(job, shellWaitMs);
      tracker.onEnded(tracker.turn.recordVia(exchange), sessionId, { outcome });
    } else {
      this.#trackers.forget(sessionId);
      // The turn that was lost may have gone on under ids that no tab saw.
      exchange.unwatched(sessionId).end(outcome);
      turn.asksListed([]);
      turn.end(outcome);
    }
  }

  /** Only the lists of the root and of all its sub-agents are the whole set, and only as of the earliest request. */
  #closeUnlisted(rootId: string): void {
    const tracker = this.#trackers.of(rootId);
    const keys = [rootId, ...(tracker?.subAgents ?? [])].flatMap((id) =>
      ASK_REASONS.map((reason) => `${id}/${reason}`),
    );
    const lists = keys.flatMap((key) => this.#askLists.get(key) ?? []).sort((a, b) => a.order - b.order);
    if (!lists[0] || lists.length < keys.length) return;
    for (const key of keys) this.#askLists.delete(key);
    lists[0].exchange.record(rootId).asksListed(lists.flatMap(({ ids }) => ids));
  }

  #whenActiveKnown(key: string, act: () => void): void {
    if (this.#knowsActive) act();
    else this.#deferred.set(key, act);
  }

  #onActiveKnown(): void {
    this.#knowsActive = true;
    const deferred = [...this.#deferred.values()];
    this.#deferred.clear();
    for (const act of deferred) act();
  }
}
