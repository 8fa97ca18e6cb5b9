import { BoundedMap, BoundedSet, MAX_LIVE_TURNS } from '../../shared/bounded';
import { dig, listAt, textAt } from '../../shared/json';
import { failed, STOPPED } from '../../shared/outcome';
import type { Connection, Page } from '../../types';
import { belongsToDot, readStatus, readTurn, repositoryOf, subAgentsIn, type TurnInfo } from './protocol';
import { CodexThread } from './thread';

/** Sub-agents and Dots' threads, which get no row. Only their ids are kept. */
const MAX_ROWLESS = 10_000;
const MAX_DEPTH = 16;

/** How a record of a thread was loaded. */
export interface Load {
  connection: Connection;
  requestedAt: number;
  /** The connection will bring the thread's events. */
  isSubscribed?: boolean;
}

/** The Codex threads that this page knows, and which of them are sub-agents of others. */
export class CodexThreads {
  readonly #page: Page;
  readonly #roots = new BoundedMap<string, CodexThread>(MAX_LIVE_TURNS, {
    isLive: (thread) => thread.turn !== undefined,
    onOverflow: (thread) => thread.turn?.broke('over_limit'),
  });
  readonly #parents = new BoundedMap<string, string>(MAX_ROWLESS);
  readonly #ofDots = new BoundedSet<string>(MAX_ROWLESS);

  constructor(page: Page) {
    this.#page = page;
  }

  /** The thread whose row shows this one's work: itself, or a sub-agent's root. Undefined for a Dot's. */
  rootOf(threadId: string): CodexThread | undefined {
    let id = threadId;
    for (let depth = 0; depth < MAX_DEPTH && !this.#ofDots.has(id); depth++) {
      const parent = this.#parents.get(id);
      if (parent === undefined) return this.#root(id);
      id = parent;
    }
    return undefined;
  }

  /** A thread that is not known may be a sub-agent or a Dot's. */
  knows(threadId: string): boolean {
    return this.#roots.has(threadId) || this.#parents.has(threadId);
  }

  addSubAgent(connection: Connection, threadId: string, parentId: string): void {
    if (threadId === parentId) return;
    this.#parents.set(threadId, parentId);
    this.#dropRow(connection, threadId);
  }

  /** A turn that another thread's turn led to is a sub-agent's. */
  linkByRootTurn(connection: Connection, threadId: string, rootTurnId: string): void {
    if (this.#parents.has(threadId) || this.#roots.get(threadId)?.isKnownRoot) return;
    const root = [...this.#roots.values()].find(({ turn }) => turn?.ids.includes(rootTurnId));
    if (root) this.addSubAgent(connection, threadId, root.id);
  }

  /** Reads a thread as a list, a read, a resume or `thread/started` gives it. `newest` is its newest turn, if known. */
  load({ connection, requestedAt, isSubscribed = false }: Load, record: unknown, newest?: TurnInfo): void {
    const thread = this.#classify(connection, record);
    if (!thread) {
      this.#loadSubAgent({ connection, requestedAt }, record);
      return;
    }
    thread.isKnownRoot = true;
    const title = textAt(record, 'name');
    this.#page.describe(thread.id, { title, project: repositoryOf(record), path: thread.path });

    const status = requestedAt < thread.changedAt ? undefined : readStatus(dig(record, 'status'));
    const last = listAt(record, 'turns').at(-1);
    const turn = newest ?? (last === undefined ? undefined : readTurn(last));
    for (const agentId of listAt(last, 'items').flatMap(subAgentsIn)) this.addSubAgent(connection, agentId, thread.id);
    if (status?.type === 'error' && !thread.turn && !turn) connection.unwatched(thread.id).end(failed('provider'));
    if (status) thread.statusChanged(connection, status, false);
    if (turn) thread.turnLoaded(connection, turn);
    if (isSubscribed && status?.type !== 'idle' && status?.type !== 'error') thread.subscribed(connection);
  }

  #loadSubAgent({ connection, requestedAt }: Load, record: unknown): void {
    const id = textAt(record, 'id');
    const root = id === undefined ? undefined : this.rootOf(id);
    const status = readStatus(dig(record, 'status'));
    if (id && root && status && requestedAt >= root.changedAt) root.agentStatusChanged(connection, id, status, false);
  }

  /** Undefined for a thread that gets no row. */
  #classify(connection: Connection, record: unknown): CodexThread | undefined {
    const id = textAt(record, 'id');
    const parentId = textAt(record, 'parentThreadId');
    if (!id) return undefined;
    if (belongsToDot(record)) {
      this.#ofDots.add(id);
      this.#dropRow(connection, id);
    } else if (parentId) this.addSubAgent(connection, id, parentId);
    else if (!this.#parents.has(id)) return this.#root(id);
    return undefined;
  }

  /** Its events came before the record that says what it is. */
  #dropRow(connection: Connection, threadId: string): void {
    this.#roots.get(threadId)?.end(connection, STOPPED);
    this.#roots.delete(threadId);
  }

  #root(id: string): CodexThread {
    const known = this.#roots.get(id);
    if (known) return known;
    const thread = new CodexThread(this.#page, id);
    this.#roots.set(id, thread);
    return thread;
  }
}
