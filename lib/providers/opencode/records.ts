/** What the page fetches on load and on reconnecting. The stream replays nothing, so these fill the gap. */
import type { AskReason } from '../../model/vocabulary';
import { BoundedMap } from '../shared/bounded';
import { readRecord } from '../shared/http';
import { dig, isObject, listAt, numberAt, textAt } from '../shared/json';
import type { Exchange, ResponseReader, TurnHandle } from '../types';
import { parseAsk, parseMessage, parseStatus } from './parse';
import { end, raise } from './run';
import type { Runs } from './runs';
import { type Sessions, serverOf } from './sessions';

const MAX_FOLDERS = 50;

interface AskList {
  reason: AskReason;
  exchange: Exchange;
  /** The order in which the lists were requested. */
  order: number;
  ids: unknown[];
}

export class Records {
  /** By folder: the list of permissions or of questions that waits for the other. */
  private readonly unpaired = new BoundedMap<string, AskList>(MAX_FOLDERS);
  private listsRequested = 0;

  constructor(
    private readonly sessions: Sessions,
    private readonly runs: Runs,
  ) {}

  /** One session's record, or a list of them. */
  readSessions(exchange: Exchange): ResponseReader {
    const asked = exchange.params[1];
    if (asked) this.sessions.expectRecord(asked);
    return readRecord((record) => {
      for (const info of [record].flat()) {
        const sessionId = this.sessions.learn(info, serverOf(exchange));
        if (sessionId && (sessionId === asked || this.runs.of(sessionId))) this.sessions.describe(sessionId);
      }
    });
  }

  /** The busy sessions of one folder. After a server's restart, a run's absence here is all that tells of its end. */
  readStatuses(exchange: Exchange): ResponseReader {
    const runsBefore = new Map(this.runs.live());
    return readRecord((statuses) => {
      if (!isObject(statuses)) return;
      for (const [sessionId, run] of runsBefore) {
        const isIdle = !statuses[sessionId] || dig(statuses, sessionId, 'type') === 'idle';
        if (!isIdle || !this.sessions.isCoveredBy(sessionId, exchange)) continue;
        run.doubted = true;
        this.record(exchange, sessionId).idle();
      }
      for (const [sessionId, status] of Object.entries(statuses)) {
        const hasEndedSince = runsBefore.has(sessionId) && !this.runs.of(sessionId);
        if (!hasEndedSince) this.takeStatus(exchange, sessionId, status);
      }
    });
  }

  readAsks(reason: AskReason, exchange: Exchange): ResponseReader {
    const order = this.listsRequested++;
    return readRecord((asks) => {
      if (!Array.isArray(asks)) return;
      for (const ask of asks) this.takeAsk(exchange, reason, ask);
      this.closeUnlisted({ reason, exchange, order, ids: asks.map((ask) => dig(ask, 'id')) });
    });
  }

  /** The newest page of a session's messages, whose last tells how a run ended while nobody listened. */
  readMessages(exchange: Exchange): ResponseReader | undefined {
    const sessionId = exchange.params[1];
    if (!sessionId || exchange.url.searchParams.has('before')) return undefined;
    return readRecord((messages) => {
      const last = listAt(messages).at(-1);
      const parts = listAt(last, 'parts');
      for (const part of parts) this.sessions.learnFromPart(part);
      const reply = parseMessage(dig(last, 'info'));
      if (reply?.kind !== 'reply') return;
      // Whatever its finish reason says, a call for tools is no answer.
      if (reply.outcome === 'completed' && parts.some((part) => dig(part, 'type') === 'tool')) return;
      const endedAt = numberAt(last, 'info', 'time', 'completed');
      this.sessions.withRoot(sessionId, (rootId) => {
        if (rootId !== sessionId) return;
        const run = this.runs.of(sessionId);
        const turn = exchange.record(sessionId, reply.promptId, reply.id).dated(endedAt);
        if (reply.outcome && endedAt !== undefined) {
          turn.asksListed([]);
          end(turn, reply.outcome);
        }
        // A reply cut off by the server's death stays unsettled for good, so it alone does not show a run.
        else if (!reply.settled && run?.live && !run.doubted) turn.busy();
      });
    });
  }

  private takeStatus(exchange: Exchange, sessionId: string, status: unknown): void {
    const fact = parseStatus(status);
    if (!fact || fact.kind === 'idle') return;
    this.sessions.note(sessionId, { server: serverOf(exchange) });
    this.sessions.withRoot(sessionId, (rootId) => {
      if (rootId !== sessionId) return;
      const run = this.runs.join(sessionId);
      const turn = this.record(exchange, sessionId);
      if (fact.kind === 'retry') run.noteRetry(turn, fact);
      else if (!run.limited) turn.busy();
    });
  }

  private takeAsk(exchange: Exchange, reason: AskReason, listed: unknown): void {
    const ask = parseAsk(reason, listed);
    const sessionId = textAt(listed, 'sessionID');
    if (!ask || !sessionId) return;
    this.sessions.withRoot(sessionId, (rootId) => {
      const turn = this.record(exchange, rootId);
      if (rootId === sessionId) turn.alias(ask.messageId);
      raise(turn, ask);
      this.sessions.describe(rootId);
    });
  }

  /** Only both lists together are the whole set of open asks, and only as of the earlier request. */
  private closeUnlisted(list: AskList): void {
    const folder = serverOf(list.exchange) + list.exchange.url.search;
    const other = this.unpaired.get(folder);
    if (!other || other.reason === list.reason) {
      this.unpaired.set(folder, list);
      return;
    }
    this.unpaired.delete(folder);
    const { exchange } = other.order < list.order ? other : list;
    const watched = new Set([this.sessions.shown(), ...this.runs.live().map(([sessionId]) => sessionId)]);
    for (const sessionId of watched) {
      if (!sessionId || !this.sessions.isCoveredBy(sessionId, exchange)) continue;
      this.record(exchange, sessionId).asksListed([...other.ids, ...list.ids]);
    }
  }

  private record(exchange: Exchange, sessionId: string): TurnHandle {
    return exchange.record(sessionId, ...(this.runs.of(sessionId)?.names() ?? []));
  }
}
