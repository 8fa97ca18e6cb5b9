import { BoundedMap, BoundedSet } from '../shared/bounded';
import { dig, textAt } from '../shared/json';
import type { Connection, Page } from '../types';
import { opencode, sessionPath } from './site';

const MAX_SESSIONS = 1000;
const MAX_WAITING = 200;
const DEEPEST_NESTING = 16;
/** A page that joins a running session looks it up at once. One that it has not placed by then counts as a root. */
const LOOKUP_MS = 3000;
const UNNAMED = /^New session - \d{4}-/;

interface Session {
  /** Null for a root, and absent while that is not known. */
  parent?: string | null;
  title?: string;
  server?: string;
  directory?: string;
}

interface Waiting {
  sessionId: string;
  act(rootId: string): void;
}

/** The base address of the server that a request went to, given the path prefix that its route captured. */
export function serverOf({ url, params }: Connection): string {
  return url.origin + (params[0] ?? '');
}

/**
 * What the page has learnt of each session, above all whose sub-agent it is. After a reload a sub-agent's events come
 * before its parent is known; they wait here, in order, so that it never gets a row of its own.
 */
export class Sessions {
  private readonly known = new BoundedMap<string, Session>(MAX_SESSIONS);
  private readonly lookedUp = new BoundedSet<string>(MAX_SESSIONS);
  private waiting: Waiting[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly page: Page) {}

  shown(): string | null {
    return opencode.locate(this.page.url()).threadId;
  }

  note(sessionId: string, details: Session): void {
    this.known.set(sessionId, { ...this.known.get(sessionId), ...details });
    if (details.parent !== undefined) this.release();
  }

  /** Takes in a session's own record, and gives its id. */
  learn(info: unknown, server: string): string | undefined {
    const id = textAt(info, 'id');
    if (!id) return undefined;
    const title = textAt(info, 'title');
    const directory = textAt(info, 'directory');
    this.note(id, {
      server,
      parent: textAt(info, 'parentID') ?? null,
      ...(directory && { directory }),
      ...(title && !UNNAMED.test(title) && { title }),
    });
    return id;
  }

  /** The tool that starts a sub-agent names its session. */
  learnFromPart(part: unknown): void {
    if (dig(part, 'tool') !== 'task') return;
    const child = textAt(part, 'state', 'metadata', 'sessionId');
    const parent = textAt(part, 'sessionID');
    if (child && parent) this.note(child, { parent });
  }

  expectRecord(sessionId: string): void {
    this.lookedUp.add(sessionId);
  }

  /** A sub-agent's session is always announced before its prompt, so one first heard of by a prompt is a root. */
  assumeRoot(sessionId: string): void {
    if (this.known.get(sessionId)?.parent === undefined) this.note(sessionId, { parent: null });
  }

  isOn(sessionId: string, server: string): boolean {
    return this.known.get(sessionId)?.server === server;
  }

  /** A snapshot speaks only for the project folder that its request names. */
  isCoveredBy(sessionId: string, snapshot: Connection): boolean {
    const directory = snapshot.url.searchParams.get('directory');
    return this.isOn(sessionId, serverOf(snapshot)) && this.known.get(sessionId)?.directory === directory;
  }

  describe(sessionId: string): void {
    const { parent, title, server } = this.known.get(sessionId) ?? {};
    const isElsewhere = server !== undefined && server !== this.page.url().origin;
    if (parent || !(title || isElsewhere)) return;
    this.page.describe(sessionId, { title, path: isElsewhere ? sessionPath(server, sessionId) : undefined });
  }

  withRoot(sessionId: string, act: Waiting['act']): void {
    if (sessionId === this.shown() && !this.lookedUp.has(sessionId)) this.assumeRoot(sessionId);
    const top = this.topOf(sessionId);
    if (this.isRoot(top)) {
      act(top);
      return;
    }
    this.waiting.push({ sessionId, act });
    if (this.waiting.length >= MAX_WAITING) this.giveUp();
    else this.timer ??= setTimeout(() => this.giveUp(), LOOKUP_MS);
  }

  private isRoot(sessionId: string): boolean {
    return this.known.get(sessionId)?.parent !== undefined;
  }

  private topOf(sessionId: string): string {
    let top = sessionId;
    for (let depth = 0; depth < DEEPEST_NESTING; depth++) {
      const parent = this.known.get(top)?.parent;
      if (!parent) break;
      top = parent;
    }
    return top;
  }

  private release(): void {
    const all = this.waiting;
    this.waiting = all.filter(({ sessionId }) => !this.isRoot(this.topOf(sessionId)));
    if (this.waiting.length === 0) {
      clearTimeout(this.timer);
      this.timer = undefined;
    }
    for (const { sessionId, act } of all) {
      const top = this.topOf(sessionId);
      if (this.isRoot(top)) act(top);
    }
  }

  private giveUp(): void {
    for (const { sessionId } of this.waiting) this.assumeRoot(this.topOf(sessionId));
  }
}
