import { readRecord } from '../../shared/http';
import { dig, numberAt, textAt } from '../../shared/json';
import type { Connection, Exchange, Page, ResponseReader } from '../../types';
import { readPromptResponse } from '../reports';
import type { SessionTree } from '../session-tree';
import { type Delivery, EventStream, type FrameReader } from '../stream';
import { parserFor, parseSession } from './parse';
import { Records } from './records';
import { Trackers } from './trackers';

const BOOKKEEPING = /\.(?:updated|selected)$|^(?:server|shell|worktree)\.|^session\.(?:viewed|synthetic)$/;

/** Reads the traffic between the page and one OpenCode 2 server. */
export class Server2 implements FrameReader {
  readonly stream = new EventStream(this);
  readonly records: Records;
  readonly #sessions: SessionTree;
  readonly #trackers: Trackers;

  constructor(page: Page, sessions: SessionTree) {
    this.#sessions = sessions;
    this.#trackers = new Trackers(page, sessions);
    this.records = new Records(sessions, this.#trackers);
  }

  stampOf(frame: unknown): ReturnType<FrameReader['stampOf']> {
    return { eventId: textAt(frame, 'id'), stampMs: numberAt(frame, 'created') };
  }

  onFrame(frame: unknown, delivery: Delivery): void {
    const type = textAt(frame, 'type') ?? '';
    const data = dig(frame, 'data');
    const sessionId = textAt(data, 'sessionID') ?? textAt(data, 'form', 'sessionID');
    const isDescription = type === 'session.created' || type === 'session.renamed';
    const parse = parserFor(type);
    if (!parse && !isDescription && !BOOKKEEPING.test(type)) delivery.stream.unrecognised(frame);
    // A form can also belong to no session.
    if (!sessionId?.startsWith('ses_')) return;

    const directory = textAt(frame, 'location', 'directory');
    if (directory && !this.#sessions.directoryOf(sessionId)) this.#sessions.update(sessionId, { directory });
    if (isDescription) {
      this.#sessions.update(
        sessionId,
        type === 'session.created' ? parseSession(data) : { title: textAt(data, 'title') },
      );
      this.#sessions.describe(sessionId);
    }
    const event = parse?.(data, numberAt(frame, 'created') ?? Date.now());
    if (event?.kind === 'work' && event.job?.kind === 'sub_agent')
      this.#sessions.update(event.job.id, { parent: sessionId });
    if (event) this.#trackers.dispatch(sessionId, event, delivery);
  }

  /** Includes turns known only from a snapshot, which the stream does not hold yet. */
  onLost(stream: Connection, cause: 'network' | 'closed'): void {
    this.records.onStreamLost();
    for (const [, tracker] of this.#trackers.all()) {
      if (tracker.isConfirmed) tracker.turn.via(stream).broke(cause);
      tracker.markUnconfirmed();
    }
  }

  readPrompt(exchange: Exchange, sessionId: string): ResponseReader {
    return readPromptResponse(exchange, {
      sessionId,
      promptId: dig(exchange.body.json(), 'id'),
      isSessionRunning: () => this.#trackers.of(sessionId)?.isConfirmed === true,
    });
  }

  /** The stream reports a Stop, where this tab can read it. */
  readInterrupt(exchange: Exchange, sessionId: string): ResponseReader | undefined {
    if (this.stream.current) return undefined;
    return readRecord((body) => dig(body, 'interrupted') === true && exchange.turn(sessionId).stop());
  }
}
