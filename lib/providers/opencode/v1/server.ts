import { isSuccess, whenAccepted } from '../../shared/http';
import { dig, textAt } from '../../shared/json';
import type { Connection, Exchange, Page, ResponseReader } from '../../types';
import { readPromptResponse } from '../reports';
import type { SessionTree } from '../session-tree';
import { type Delivery, EventStream, type FrameReader } from '../stream';
import { isEventType, parseEvent, parseSessions, parseSubAgents } from './parse';
import { Records } from './records';
import { Trackers } from './trackers';

const BOOKKEEPING = /^(sync$|session\.diff$|(server|plugin|catalog|integration|reference|project|lsp)\.)/;
/** An event's id begins with twelve hex digits: its time in ms, times this, plus a counter. */
const TICKS_PER_MS = 4096;

/** Reads the traffic between the page and one OpenCode 1 server. */
export class Server1 implements FrameReader {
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
    // A `sync` frame is a copy of another event.
    const eventId = dig(frame, 'payload', 'type') === 'sync' ? undefined : textAt(frame, 'payload', 'id');
    const digits = /^evt_([0-9a-f]{12})\w{14}$/.exec(eventId ?? '')?.[1];
    return { eventId, stampMs: digits ? Number.parseInt(digits, 16) / TICKS_PER_MS : undefined };
  }

  onFrame(frame: unknown, delivery: Delivery): void {
    const type = textAt(frame, 'payload', 'type') ?? '';
    const properties = dig(frame, 'payload', 'properties');
    if (type === 'session.created' || type === 'session.updated') {
      for (const [sessionId, info] of parseSessions(dig(properties, 'info'))) {
        this.#sessions.update(sessionId, info);
        this.#sessions.describe(sessionId);
      }
      return;
    }
    if (!isEventType(type) && !BOOKKEEPING.test(type)) delivery.stream.unrecognised(frame);
    const sessionId = sessionOf(properties);
    const event = parseEvent(type, properties);
    if (!sessionId || !event) return;
    const isRunning = event.kind !== 'idle' && event.kind !== 'deleted';
    this.#sessions.update(sessionId, { directory: textAt(frame, 'directory'), isRunning });
    this.#sessions.updateAll(parseSubAgents([dig(properties, 'part')]));
    this.#trackers.dispatch(sessionId, event, delivery);
  }

  /** Includes turns known only from a snapshot, which the stream does not hold yet. */
  onLost(stream: Connection, cause: 'network' | 'closed'): void {
    for (const [, tracker] of this.#trackers.live()) {
      tracker.unconfirmed = true;
      tracker.turn.via(stream).broke(cause);
    }
  }

  readPrompt(exchange: Exchange, sessionId: string): ResponseReader {
    const promptId = textAt(exchange.body.json(), 'messageID');
    return readPromptResponse(exchange, {
      sessionId,
      promptId,
      isSessionRunning: () => this.#trackers.of(sessionId)?.live === true,
      onAccepted: () => {
        const stream = this.stream.current;
        if (!stream || !promptId || this.#trackers.knowsPrompt(promptId)) return;
        this.#trackers.dispatch(sessionId, { kind: 'prompt', id: promptId }, { stream });
        this.#trackers.dispatch(sessionId, { kind: 'busy' }, { stream });
      },
    });
  }

  /** A stopped shell command or retry ends with no error, so the request is the only sign of the Stop. */
  readAbort(exchange: Exchange, sessionId: string): ResponseReader | undefined {
    if (!this.stream.current) return whenAccepted(() => exchange.turn(sessionId).stop());
    const tracker = this.#trackers.of(sessionId);
    if (!tracker) return undefined;
    tracker.stopping = true;
    return {
      response(head): undefined {
        tracker.stopping = isSuccess(head);
      },
      closed(how): void {
        if (how === 'failed') tracker.stopping = false;
      },
    };
  }
}

function sessionOf(properties: unknown): string | undefined {
  return (
    textAt(properties, 'sessionID') ??
    textAt(properties, 'info', 'sessionID') ??
    textAt(properties, 'part', 'sessionID')
  );
}
