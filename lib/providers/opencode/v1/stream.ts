/** The one endless response that carries every session on a server, to every tab. */
import { parseJson } from '../../../wire/json';
import { sse } from '../../../wire/sse';
import { BoundedSet } from '../../shared/bounded';
import { isSuccess } from '../../shared/http';
import { dig, lookUp, textAt } from '../../shared/json';
import type { Connection, ResponseReader } from '../../types';
import { type SessionTree, serverOf } from '../session-tree';
import type { SessionEvent } from './events';
import { parseAnswer, parseAsk, parseDelta, parseError, parseMessage, parsePart, parseStatus } from './parse';
import type { Trackers } from './trackers';

const MAX_SEEN_EVENTS = 500;

const PARSERS: Record<string, (properties: unknown) => SessionEvent | undefined> = {
  'session.status': (properties) => parseStatus(dig(properties, 'status')),
  'session.idle': () => ({ kind: 'idle' }),
  'session.error': (properties) => parseError(dig(properties, 'error')),
  'session.deleted': () => ({ kind: 'deleted' }),
  'message.updated': (properties) => parseMessage(dig(properties, 'info')),
  'message.part.updated': (properties) => parsePart(dig(properties, 'part')),
  'message.part.delta': parseDelta,
  'permission.asked': (properties) => parseAsk('permission', properties),
  'permission.replied': (properties) => parseAnswer(properties, dig(properties, 'reply') === 'reject'),
  'question.asked': (properties) => parseAsk('question', properties),
  'question.replied': (properties) => parseAnswer(properties, false),
  'question.rejected': (properties) => parseAnswer(properties, true),
};

const BOOKKEEPING = /^(sync$|session\.diff$|(server|plugin|catalog|integration|reference|project|lsp)\.)/;

/** An event's id begins with twelve hex digits of a clock, which separate a lagging tab's events from new work. */
function positionOf(eventId: string | undefined): number | undefined {
  const digits = /^evt_([0-9a-f]{12})\w{14}$/.exec(eventId ?? '')?.[1];
  return digits ? Number.parseInt(digits, 16) : undefined;
}

export class Streams {
  readonly #byServer = new Map<string, Connection>();
  readonly #seen = new BoundedSet<string>(MAX_SEEN_EVENTS);
  readonly #sessions: SessionTree;
  readonly #trackers: Trackers;

  constructor(sessions: SessionTree, trackers: Trackers) {
    this.#sessions = sessions;
    this.#trackers = trackers;
  }

  /** Absent in a tab whose stream is older than the tap. */
  of(server: string): Connection | undefined {
    return this.#byServer.get(server);
  }

  read(stream: Connection): ResponseReader {
    const server = serverOf(stream);
    return {
      response: (head) => {
        if (!isSuccess(head)) return undefined;
        this.#byServer.set(server, stream);
        return sse(({ data }) => this.#onFrame(parseJson(data), stream, server));
      },
      closed: (how) => {
        if (this.#byServer.get(server) !== stream) return;
        this.#byServer.delete(server);
        // Includes turns known only from a snapshot, which this stream does not hold yet.
        for (const [sessionId, tracker] of this.#trackers.live()) {
          if (!this.#sessions.isOn(sessionId, server)) continue;
          tracker.unconfirmed = true;
          tracker.turn.via(stream).broke(how === 'failed' ? 'network' : 'closed');
        }
      },
    };
  }

  #onFrame(frame: unknown, stream: Connection, server: string): void {
    const type = textAt(frame, 'payload', 'type') ?? '';
    const properties = dig(frame, 'payload', 'properties');
    if (type === 'session.created' || type === 'session.updated') {
      const sessionId = this.#sessions.addRecord(dig(properties, 'info'), server);
      if (sessionId) this.#sessions.describe(sessionId);
      return;
    }
    const parse = lookUp(PARSERS, type);
    if (!parse) {
      if (!BOOKKEEPING.test(type)) stream.unrecognised(frame);
      return;
    }
    const eventId = textAt(frame, 'payload', 'id');
    const sessionId = sessionOf(properties);
    const event = parse(properties);
    if (!sessionId || !event || this.#isRepeat(eventId)) return;
    const directory = textAt(frame, 'directory');
    this.#sessions.note(sessionId, { server, ...(directory && { directory }) });
    this.#sessions.addFromPart(dig(properties, 'part'));
    this.#trackers.dispatch(sessionId, event, { stream, eventId, position: positionOf(eventId) });
  }

  #isRepeat(eventId: string | undefined): boolean {
    if (eventId === undefined) return false;
    if (this.#seen.has(eventId)) return true;
    this.#seen.add(eventId);
    return false;
  }
}

function sessionOf(properties: unknown): string | undefined {
  return (
    textAt(properties, 'sessionID') ??
    textAt(properties, 'info', 'sessionID') ??
    textAt(properties, 'part', 'sessionID')
  );
}
