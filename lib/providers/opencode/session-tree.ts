import { BoundedMap, BoundedSet, MAX_LIVE_TURNS } from '../shared/bounded';
import type { Page } from '../types';
import { opencode, sessionPath } from './site';

const MAX_SESSIONS = 20_000;
const MAX_DEFERRED = 10_000;
const MAX_NESTING = 16;
/** The page fetches a running session's record at once. If none has come by then, the session counts as a root. */
const LOOKUP_MS = 3000;

export interface SessionInfo {
  /** Null for a root, and absent while that is not known. */
  parent?: string | null;
  title?: string;
  directory?: string;
  isRunning?: boolean;
}

interface Deferred {
  sessionId: string;
  act(rootId: string): void;
}

/**
 * One server's sessions: each one's parent, title and folder. After a reload, a sub-agent's events arrive before its
 * parent is known. They are deferred here, in order, so that it never gets a row of its own.
 */
export class SessionTree {
  readonly #known = new BoundedMap<string, SessionInfo>(MAX_SESSIONS, {
    isLive: ({ isRunning }) => isRunning === true,
  });
  readonly #lookedUp = new BoundedSet<string>(MAX_LIVE_TURNS);
  #deferred: Deferred[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #page: Page;
  readonly #server: string;

  constructor(page: Page, server: string) {
    this.#page = page;
    this.#server = server;
  }

  shown(): string | null {
    return opencode.locate(this.#page.url()).threadId;
  }

  directoryOf(sessionId: string): string | undefined {
    return this.#known.get(sessionId)?.directory;
  }

  /** A field that is absent keeps its earlier value. */
  update(sessionId: string, info: SessionInfo): void {
    this.updateAll([[sessionId, info]]);
  }

  updateAll(sessions: [string, SessionInfo][]): void {
    for (const [sessionId, info] of sessions) {
      const given = Object.entries(info).filter(([, value]) => value !== undefined);
      this.#known.set(sessionId, { ...this.#known.get(sessionId), ...Object.fromEntries(given) });
    }
    if (sessions.some(([, { parent }]) => parent !== undefined)) this.#flushDeferred();
  }

  expectRecord(sessionId: string): void {
    this.#lookedUp.add(sessionId);
  }

  assumeRoot(sessionId: string): void {
    if (!this.#isParentKnown(sessionId)) this.update(sessionId, { parent: null });
  }

  describe(sessionId: string): void {
    const { parent, title, directory } = this.#known.get(sessionId) ?? {};
    if (parent) return;
    const project = directory?.split(/[\\/]/).findLast((name) => name !== '');
    const path = this.#server === this.#page.url().origin ? undefined : sessionPath(this.#server, sessionId);
    if (title || project || path) this.#page.describe(sessionId, { title, project, path });
  }

  /** Calls `act` as soon as the session's root is known. */
  withRoot(sessionId: string, act: Deferred['act']): void {
    if (sessionId === this.shown() && !this.#lookedUp.has(sessionId)) this.assumeRoot(sessionId);
    const rootId = this.#rootOf(sessionId);
    if (rootId) {
      act(rootId);
      return;
    }
    this.#deferred.push({ sessionId, act });
    if (this.#deferred.length >= MAX_DEFERRED) this.#assumeRoots();
    else this.#timer ??= setTimeout(() => this.#assumeRoots(), LOOKUP_MS);
  }

  #isParentKnown(sessionId: string): boolean {
    return this.#known.get(sessionId)?.parent !== undefined;
  }

  #rootOf(sessionId: string): string | undefined {
    const top = this.#highestAncestor(sessionId);
    return this.#isParentKnown(top) ? top : undefined;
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
    const all = this.#deferred.map((deferred) => ({ ...deferred, rootId: this.#rootOf(deferred.sessionId) }));
    this.#deferred = all.filter(({ rootId }) => !rootId);
    if (this.#deferred.length === 0) {
      clearTimeout(this.#timer);
      this.#timer = undefined;
    }
    for (const { rootId, act } of all) if (rootId) act(rootId);
  }

  #assumeRoots(): void {
    this.updateAll(this.#deferred.map(({ sessionId }) => [this.#highestAncestor(sessionId), { parent: null }]));
  }
}
