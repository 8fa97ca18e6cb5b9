/** The one endless response that carries every session on a server, to every tab. */
import { parseJson } from '../../wire/json';
import { sse } from '../../wire/sse';
import { BoundedSet } from '../shared/bounded';
import { isSuccess } from '../shared/http';
import { dig, lookUp, textAt } from '../shared/json';
import type { Connection, ResponseReader } from '../types';
import type { Fact } from './facts';
import { parseAnswer, parseAsk, parseDelta, parseError, parseMessage, parsePart, parseStatus } from './parse';
import type { Runs } from './runs';
import { type Sessions, serverOf } from './sessions';

const REMEMBERED_EVENTS = 500;

const PARSERS: Record<string, (properties: unknown) => Fact | undefined> = {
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

/** An event's id begins with twelve hex digits of a clock, by which a lagging tab's events are told from new work. */
function positionOf(eventId: string | undefined): number | undefined {
  const digits = /^evt_([0-9a-f]{12})\w{14}$/.exec(eventId ?? '')?.[1];
  return digits ? Number.parseInt(digits, 16) : undefined;
}

export class Streams {
  private readonly byServer = new Map<string, Connection>();
  private readonly seen = new BoundedSet<string>(REMEMBERED_EVENTS);

  constructor(
    private readonly sessions: Sessions,
    private readonly runs: Runs,
  ) {}

  /** Absent in a tab whose stream is older than the tap. */
  of(server: string): Connection | undefined {
    return this.byServer.get(server);
  }

  read(stream: Connection): ResponseReader {
    const server = serverOf(stream);
    return {
      response: (head) => {
        if (!isSuccess(head)) return undefined;
        this.byServer.set(server, stream);
        return sse(({ data }) => this.take(parseJson(data), stream, server));
      },
      closed: (how) => {
        if (this.byServer.get(server) !== stream) return;
        this.byServer.delete(server);
        // Also for a run known only from a snapshot, of which this stream has not yet carried anything.
        for (const [sessionId, run] of this.runs.live()) {
          if (!this.sessions.isOn(sessionId, server)) continue;
          run.doubted = true;
          run.on(stream).broke(how === 'failed' ? 'network' : 'closed');
        }
      },
    };
  }

  private take(event: unknown, stream: Connection, server: string): void {
    const type = textAt(event, 'payload', 'type') ?? '';
    const properties = dig(event, 'payload', 'properties');
    if (type === 'session.created' || type === 'session.updated') {
      const sessionId = this.sessions.learn(dig(properties, 'info'), server);
      if (sessionId) this.sessions.describe(sessionId);
      return;
    }
    const parse = lookUp(PARSERS, type);
    if (!parse) {
      if (!BOOKKEEPING.test(type)) stream.unrecognised(event);
      return;
    }
    const eventId = textAt(event, 'payload', 'id');
    const sessionId = sessionOf(properties);
    const fact = parse(properties);
    if (!sessionId || !fact || this.isRepeat(eventId)) return;
    const directory = textAt(event, 'directory');
    this.sessions.note(sessionId, { server, ...(directory && { directory }) });
    this.sessions.learnFromPart(dig(properties, 'part'));
    this.runs.take(sessionId, fact, { stream, eventId, position: positionOf(eventId) });
  }

  private isRepeat(eventId: string | undefined): boolean {
    if (eventId === undefined) return false;
    if (this.seen.has(eventId)) return true;
    this.seen.add(eventId);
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
