/** A project is a channel: one chat with a coordinator session, which starts threads that have sessions of their own. */
import { BoundedMap, MAX_LIVE_TURNS } from '../../shared/bounded';
import { dig, listAt, lookUp, textAt } from '../../shared/json';
import { failed } from '../../shared/outcome';
import type { Closure, Connection, Outcome, Page, TurnHandle } from '../../types';
import { projectPath, sessionThreadId } from '../site';
import { Subscriptions } from '../subscription';
import { type PendingAction, ProjectThread } from './thread';

/** A thread's status may follow its session's end, and say that it needs input. */
const DONE: Outcome = { kind: 'completed', holdMs: 1000 };
const ENDS: Record<string, Outcome> = { done: DONE, failed: failed('execution') };
const WORK = new Set(['session_partial_reply', 'session_recent_tools']);
/** A stream that reopens later than this has missed too much for its threads to be taken as still running. */
const RESUMES_WITHIN_MS = 30_000;

interface SessionState {
  threadId: string;
  /** Its last end, which a stream that reconnects may send again. */
  lastEnd?: string;
}

export class Channel {
  readonly streams = new Subscriptions(() => this.turns);
  readonly #page: Page;
  readonly #id: string;
  readonly #threads = new BoundedMap<string, ProjectThread>(MAX_LIVE_TURNS, {
    isLive: (thread) => thread.turn !== undefined,
    onOverflow: (thread) => thread.turn?.broke('over_limit'),
  });
  readonly #sessions = new BoundedMap<string, SessionState>(MAX_LIVE_TURNS, {
    isLive: ({ threadId }) => this.#threads.get(threadId)?.turn !== undefined,
  });
  #leftAt: number | undefined;

  constructor(page: Page, id: string) {
    this.#page = page;
    this.#id = id;
  }

  get turns(): TurnHandle[] {
    return [...this.#threads.values()].flatMap(({ turn }) => turn ?? []);
  }

  /** With no id, the project's own chat. */
  thread(id: string = this.#id): ProjectThread {
    const thread = this.#threads.get(id) ?? new ProjectThread(this.#page, id, projectPath(this.#id, id));
    this.#threads.set(id, thread);
    return thread;
  }

  /** Call it before any new request is read. */
  forgetIfStale(): void {
    if (this.streams.any || Date.now() - (this.#leftAt ?? Date.now()) < RESUMES_WITHIN_MS) return;
    this.#leftAt = undefined;
    for (const thread of this.#threads.values()) thread.forget();
  }

  /** Only the open project is live, so the page drops its stream when the user goes elsewhere. */
  streamClosed(stream: Connection, how: Closure): void {
    this.streams.closed(stream, how);
    this.#leftAt = how === 'aborted' && !this.streams.any ? Date.now() : undefined;
    if (this.#leftAt !== undefined) for (const turn of this.turns) turn.via(stream).broke('left');
  }

  event(stream: Connection, name: string, data: unknown): void {
    const rootId = textAt(data, 'thread_root_id') || undefined;
    const sessionId = sessionIdOf(dig(data, 'session_id'));
    const session = sessionId ? this.#session(sessionId, rootId) : undefined;
    const thread = (): ProjectThread => this.thread(rootId ?? session?.threadId);
    if (name === 'session_activity' && sessionId && session) this.#activity(stream, thread(), sessionId, session, data);
    else if (name === 'session_requires_action') thread().actionsListed(stream, sessionId ?? '', actionsIn(data));
    else if (name === 'channel_message' || name === 'channel_message_updated') this.message(stream, data, true);
    else if (name === 'thread_starting' && rootId) thread().starting(stream);
    else if (name === 'thread_resolved' && rootId) thread().resolved(stream);
    else if (WORK.has(name)) thread().progress(stream);
    else if (name !== 'thread_session_bound' && name !== 'session_rate_limit') stream.unrecognised(data);
  }

  /** Live or from history. A thread's first message has the thread's status and sessions. */
  message(connection: Connection, message: unknown, isLive: boolean): void {
    const id = textAt(message, 'id');
    const status = textAt(message, 'thread_status');
    if (id && status) {
      for (const bound of listAt(message, 'bound_sessions')) {
        const sessionId = sessionIdOf(dig(bound, 'session_id') ?? bound);
        if (sessionId) this.#session(sessionId, id);
      }
      this.thread(id).statusChanged(connection, status, isLive);
    } else if (isLive) {
      const author = this.#sessions.get(sessionIdOf(dig(message, 'author_session_id')) ?? '');
      if (author) this.thread(author.threadId).progress(connection);
    }
  }

  #activity(stream: Connection, thread: ProjectThread, sessionId: string, session: SessionState, data: unknown): void {
    const startedAt = dig(data, 'turn_started_at');
    const turnId =
      typeof startedAt === 'string' || typeof startedAt === 'number' ? `${sessionId}@${startedAt}` : undefined;
    const outcome = lookUp(ENDS, dig(data, 'ended'));
    const isRepeat = session.lastEnd === (turnId ?? '');
    if (!outcome && dig(data, 'working') === true) {
      if (isRepeat && turnId) return;
      session.lastEnd = undefined;
      thread.working(stream, sessionId, turnId);
    } else if (!isRepeat) {
      if (outcome) session.lastEnd = turnId ?? '';
      thread.sessionStopped(stream, sessionId, outcome);
    }
  }

  /** A session that no event has bound to a thread is the coordinator. */
  #session(id: string, threadId: string | undefined): SessionState {
    const session = this.#sessions.get(id) ?? { threadId: this.#id };
    session.threadId = threadId ?? session.threadId;
    this.#sessions.set(id, session);
    return session;
  }
}

function sessionIdOf(id: unknown): string | undefined {
  return typeof id === 'string' ? (sessionThreadId(id) ?? id) : undefined;
}

function actionsIn(data: unknown): PendingAction[] {
  return listAt(data, 'pending_actions').flatMap((action) => {
    const id = textAt(action, 'request_id');
    return id ? { id, tool: textAt(action, 'tool_name') } : [];
  });
}
