/** What the page fetches on load and on reconnecting. The stream replays nothing, so these fill the gap. */
import type { AskReason } from '../../../model/vocabulary';
import { BoundedMap } from '../../shared/bounded';
import { readRecord } from '../../shared/http';
import { dig, isObject, listAt, numberAt, textAt } from '../../shared/json';
import type { Exchange, ResponseReader, TurnHandle } from '../../types';
import { reportAsk } from '../reports';
import type { SessionTree } from '../session-tree';
import { parseAsk, parseMessage, parseSessions, parseStatus, parseSubAgents } from './parse';
import type { Trackers } from './trackers';

const MAX_FOLDERS = 50;

interface AskList {
  reason: AskReason;
  exchange: Exchange;
  /** The order in which the lists were requested. */
  order: number;
  ids: unknown[];
}

export class Records {
  /** By folder: the newest list of permissions, and of questions. The page may load one more often than the other. */
  readonly #askLists = new BoundedMap<string, Partial<Record<AskReason, AskList>>>(MAX_FOLDERS);
  #listsRequested = 0;
  readonly #sessions: SessionTree;
  readonly #trackers: Trackers;

  constructor(sessions: SessionTree, trackers: Trackers) {
    this.#sessions = sessions;
    this.#trackers = trackers;
  }

  /** One session's record, or a list of them. */
  readSessions(requestedId?: string): ResponseReader {
    if (requestedId) this.#sessions.expectRecord(requestedId);
    return readRecord((record) => {
      const sessions = parseSessions(record);
      this.#sessions.updateAll(sessions);
      for (const [id] of sessions) if (id === requestedId || this.#trackers.of(id)) this.#sessions.describe(id);
    });
  }

  /** The busy sessions of one folder. After a server's restart, a turn's absence here is the only sign of its end. */
  readStatuses(exchange: Exchange): ResponseReader {
    const liveBefore = new Map(this.#trackers.live());
    return readRecord((statuses) => {
      if (!isObject(statuses)) return;
      for (const [sessionId, tracker] of liveBefore) {
        const isIdle = !statuses[sessionId] || dig(statuses, sessionId, 'type') === 'idle';
        if (!isIdle || !this.#isCoveredBy(sessionId, exchange)) continue;
        tracker.unconfirmed = true;
        this.#record(exchange, sessionId).idle();
      }
      for (const [sessionId, status] of Object.entries(statuses)) {
        const hasEndedSince = liveBefore.has(sessionId) && !this.#trackers.of(sessionId);
        if (!hasEndedSince) this.#onStatus(exchange, sessionId, status);
      }
    });
  }

  readAsks(exchange: Exchange, reason: AskReason): ResponseReader {
    const order = this.#listsRequested++;
    return readRecord((asks) => {
      if (!Array.isArray(asks)) return;
      for (const ask of asks) this.#onAsk(exchange, reason, ask);
      this.#closeUnlisted({ reason, exchange, order, ids: asks.map((ask) => dig(ask, 'id')) });
    });
  }

  /** The newest page of a session's messages, whose last gives the outcome of a turn that ended while disconnected. */
  readMessages(exchange: Exchange, sessionId: string): ResponseReader | undefined {
    if (exchange.url.searchParams.has('before')) return undefined;
    return readRecord((messages) => {
      const last = listAt(messages).at(-1);
      const parts = listAt(last, 'parts');
      this.#sessions.updateAll(parseSubAgents(parts));
      const reply = parseMessage(dig(last, 'info'));
      if (reply?.kind !== 'reply') return;
      // Whatever its finish reason says, a tool call does not end the turn.
      if (reply.outcome?.kind === 'completed' && parts.some((part) => dig(part, 'type') === 'tool')) return;
      const endedAt = numberAt(last, 'info', 'time', 'completed');
      this.#sessions.withRoot(sessionId, (rootId) => {
        if (rootId !== sessionId) return;
        const tracker = this.#trackers.of(sessionId);
        const turn = exchange.record(sessionId, reply.promptId, reply.id).dated(endedAt);
        if (reply.outcome && endedAt !== undefined) {
          turn.asksListed([]);
          turn.end(reply.outcome);
        }
        // A reply cut off by the server's death stays unfinished for good, so it alone does not show a running turn.
        else if (!reply.finished && tracker?.live && !tracker.unconfirmed) turn.busy();
      });
    });
  }

  #onStatus(exchange: Exchange, sessionId: string, status: unknown): void {
    const event = parseStatus(status);
    if (!event || event.kind === 'idle') return;
    this.#sessions.update(sessionId, { isRunning: true });
    this.#sessions.withRoot(sessionId, (rootId) => {
      if (rootId !== sessionId) return;
      const tracker = this.#trackers.join(sessionId);
      const turn = this.#record(exchange, sessionId);
      if (event.kind === 'retry') tracker.onRetry(turn, event);
      else if (!tracker.limited) turn.busy();
    });
  }

  #onAsk(exchange: Exchange, reason: AskReason, listed: unknown): void {
    const ask = parseAsk(reason, listed);
    const sessionId = textAt(listed, 'sessionID');
    if (!ask || !sessionId) return;
    this.#sessions.withRoot(sessionId, (rootId) => {
      const turn = this.#record(exchange, rootId);
      if (rootId === sessionId) turn.alias(ask.messageId);
      reportAsk(turn, ask);
      this.#sessions.describe(rootId);
    });
  }

  /** Only both lists together are the whole set of open asks, and only as of the earlier request. */
  #closeUnlisted(list: AskList): void {
    const folder = list.exchange.url.search;
    const lists = this.#askLists.get(folder) ?? {};
    if (list.order < (lists[list.reason]?.order ?? 0)) return;
    lists[list.reason] = list;
    this.#askLists.set(folder, lists);
    const { permission, question } = lists;
    if (!permission || !question) return;
    const { exchange } = permission.order < question.order ? permission : question;
    const watched = new Set([this.#sessions.shown(), ...this.#trackers.live().map(([sessionId]) => sessionId)]);
    for (const sessionId of watched) {
      if (!sessionId || !this.#isCoveredBy(sessionId, exchange)) continue;
      this.#record(exchange, sessionId).asksListed([...permission.ids, ...question.ids]);
    }
  }

  /** A snapshot covers only the project folder that its request names. */
  #isCoveredBy(sessionId: string, snapshot: Exchange): boolean {
    return this.#sessions.directoryOf(sessionId) === snapshot.url.searchParams.get('directory');
  }

  #record(exchange: Exchange, sessionId: string): TurnHandle {
    return this.#trackers.of(sessionId)?.turn.recordVia(exchange) ?? exchange.record(sessionId);
  }
}
