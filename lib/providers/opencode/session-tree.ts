import { BoundedMap, BoundedSet } from '../shared/bounded';
import { dig, textAt } from '../shared/json';
import type { Connection, Page } from '../types';
import { opencode, sessionPath } from './site';

const MAX_SESSIONS = 1000;
const MAX_DEFERRED = 200;
const MAX_NESTING = 16;
/** The page fetches a running session's record at once. If none has come by then, the session counts as a root. */
const LOOKUP_MS = 3000;
const UNNAMED = /^New session - \d{4}-/;

interface SessionInfo {
  /** Null for a root, and absent while that is not known. */
  parent?: string | null;
  title?: string;
  server?: string;
  directory?: string;
}

interface Deferred {
  sessionId: string;
  act(rootId: string): void;
}

/** The base address of the server that a request went to, given the path prefix that its route captured. */
export function serverOf({ url, params }: Connection): string {
  return url.origin + (params[0] ?? '');
}

/**
 * Each session's parent, title and server. After a reload, a sub-agent's events arrive before its parent is known.
 * They are deferred here, in order, so that it never gets a row of its own.
 */
export class SessionTree {
  readonly #known = new BoundedMap<string, SessionInfo>(MAX_SESSIONS);
  readonly #lookedUp = new BoundedSet<string>(MAX_SESSIONS);
  #deferred: Deferred[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #page: Page;

  constructor(page: Page) {
    this.#page = page;
  }

  shown(): string | null {
    return opencode.locate(this.#page.url()).threadId;
  }

  note(sessionId: string, details: SessionInfo): void {
    this.#known.set(sessionId, { ...this.#known.get(sessionId), ...details });
    if (details.parent !== undefined) this.#flushDeferred();
  }

  /** Returns the id of the session. */
  addRecord(info: unknown, server: string): string | undefined {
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
  addFromPart(part: unknown): void {
    if (dig(part, 'tool') !== 'task') return;
    const child = textAt(part, 'state', 'metadata', 'sessionId');
    const parent = textAt(part, 'sessionID');
    if (child && parent) this.note(child, { parent });
  }

  expectRecord(sessionId: string): void {
    this.#lookedUp.add(sessionId);
  }

  /** A sub-agent's session is always announced before its prompt, so one first heard of by a prompt is a root. */
  assumeRoot(sessionId: string): void {
    if (this.#known.get(sessionId)?.parent === undefined) this.note(sessionId, { parent: null });
  }

  isOn(sessionId: string, server: string): boolean {
    return this.#known.get(sessionId)?.server === server;
  }

  /** A snapshot speaks only for the project folder that its request names. */
  isCoveredBy(sessionId: string, snapshot: Connection): boolean {
    const directory = snapshot.url.searchParams.get('directory');
    return this.isOn(sessionId, serverOf(snapshot)) && this.#known.get(sessionId)?.directory === directory;
  }

  describe(sessionId: string): void {
    const { parent, title, server } = this.#known.get(sessionId) ?? {};
    const isElsewhere = server !== undefined && server !== this.#page.url().origin;
    if (parent || !(title || isElsewhere)) return;
    this.#page.describe(sessionId, { title, path: isElsewhere ? sessionPath(server, sessionId) : undefined });
  }

  withRoot(sessionId: string, act: Deferred['act']): void {
    if (sessionId === this.shown() && !this.#lookedUp.has(sessionId)) this.assumeRoot(sessionId);
    const top = this.#highestAncestor(sessionId);
    if (this.#isRoot(top)) {
      act(top);
      return;
    }
    this.#deferred.push({ sessionId, act });
    if (this.#deferred.length >= MAX_DEFERRED) this.#assumeRoots();
    else this.#timer ??= setTimeout(() => this.#assumeRoots(), LOOKUP_MS);
  }

  #isRoot(sessionId: string): boolean {
    return this.#known.get(sessionId)?.parent !== undefined;
  }

  #highestAncestor(sessionId: string): string {
    let top = sessionId;
    for (let depth = 0; depth < MAX_NESTING; depth++) {
      const parent = this.#known.get(top)?.parent;
      if (!parent) break;
      top = parent;
    }
    return top;
  }

  #flushDeferred(): void {
    const all = this.#deferred;
    this.#deferred = all.filter(({ sessionId }) => !this.#isRoot(this.#highestAncestor(sessionId)));
    if (this.#deferred.length === 0) {
      clearTimeout(this.#timer);
      this.#timer = undefined;
    }
    for (const { sessionId, act } of all) {
      const top = this.#highestAncestor(sessionId);
      if (this.#isRoot(top)) act(top);
    }
  }

  #assumeRoots(): void {
    for (const { sessionId } of this.#deferred) this.assumeRoot(this.#highestAncestor(sessionId));
  }
}
