/** One socket of Codex's app-server protocol: JSON-RPC in both directions, for many threads. */
import { parseJson } from '../../../wire/json';
import { toText } from '../../../wire/text';
import { BoundedMap, MAX_LIVE_TURNS } from '../../shared/bounded';
import { dig, isObject, type JsonObject, listAt, lookUp, textAt } from '../../shared/json';
import { STOPPED } from '../../shared/outcome';
import type { Activity, Connection, Page, SocketReader } from '../../types';
import { failureOf, isHarmless, newestTurn, readAsk, readStatus, readTurn, subAgentsIn } from './protocol';
import type { CodexThread } from './thread';
import type { CodexThreads } from './threads';

const SENDS = new Set(['turn/addUserMessage', 'turn/start']);
const THREAD_READS = new Set(['thread/start', 'thread/read', 'thread/resume', 'thread/fork']);
const WORK = /^(?:item\/|turn\/(?:started|plan\/updated|diff\/updated)$)/;

/** By an item's type, which is also the middle of its deltas' methods. Any other item is a tool's. */
const ACTIVITIES: Record<string, Activity> = {
  userMessage: 'thinking',
  agentMessage: 'streaming',
  reasoning: 'reasoning',
  plan: 'reasoning',
  contextCompaction: 'thinking',
};

type ReplyReader = (result: unknown, error: unknown) => void;

export class CodexSocket implements SocketReader {
  readonly #page: Page;
  readonly #threads: CodexThreads;
  readonly #socket: Connection;
  /** A reply names neither its method nor its thread. Each side numbers its own requests, so each has a table. */
  readonly #pageRequests = new BoundedMap<string, ReplyReader>(MAX_LIVE_TURNS);
  readonly #serverRequests = new BoundedMap<string, CodexThread>(MAX_LIVE_TURNS);

  constructor(page: Page, threads: CodexThreads, socket: Connection) {
    this.#page = page;
    this.#threads = threads;
    this.#socket = socket;
  }

  sent(data: string | Uint8Array): void {
    const frame = parseJson(toText(data));
    if (!isObject(frame)) return;
    const id = idOf(frame.id);
    if (typeof frame.method !== 'string') {
      this.#resolve(id);
      return;
    }
    const onReply = this.#readRequest(frame.method, frame.params);
    if (onReply && id !== undefined) this.#pageRequests.set(id, onReply);
  }

  received(data: string | Uint8Array): void {
    const frame = parseJson(toText(data));
    if (!isObject(frame)) this.#socket.unrecognised(frame);
    else if (typeof frame.method === 'string') this.#readServerMessage(frame.method, frame);
    else {
      const id = idOf(frame.id) ?? '';
      this.#pageRequests.get(id)?.(frame.result, frame.error);
      this.#pageRequests.delete(id);
    }
  }

  #readRequest(method: string, params: unknown): ReplyReader | undefined {
    const connection = this.#socket;
    const load = { connection, requestedAt: Date.now(), isSubscribed: method === 'thread/resume' };
    if (method === 'thread/list') {
      return (result) => {
        for (const thread of listAt(result, 'data')) this.#threads.load(load, thread);
      };
    }
    if (THREAD_READS.has(method)) {
      const direction = dig(params, 'initialTurnsPage', 'sortDirection');
      return (result) =>
        this.#threads.load(load, dig(result, 'thread'), newestTurn(dig(result, 'initialTurnsPage'), direction));
    }
    return method.startsWith('turn/') || method === 'thread/turns/list' || method === 'thread/unsubscribe'
      ? this.#readThreadRequest(method, params)
      : undefined;
  }

  #readThreadRequest(method: string, params: unknown): ReplyReader | undefined {
    const socket = this.#socket;
    const threadId = textAt(params, 'threadId');
    const thread = threadId ? this.#threads.rootOf(threadId) : undefined;
    if (!thread || thread.id !== threadId) return undefined;
    if (SENDS.has(method)) return this.#readSend(thread);
    if (method === 'turn/interrupt') thread.interrupt(socket, textAt(params, 'turnId'));
    if (method === 'thread/unsubscribe') thread.turn?.via(socket).broke('left');
    if (method !== 'thread/turns/list' || dig(params, 'cursor')) return undefined;
    return (result) => {
      const turn = newestTurn(result, dig(params, 'sortDirection'));
      if (turn) thread.turnLoaded(socket, turn);
    };
  }

  #readSend(thread: CodexThread): ReplyReader {
    const socket = this.#socket;
    const sent = thread.send(socket) ? thread.turn : undefined;
    return (result, error) => {
      const admission = dig(result, 'admissionOutcome');
      const turnId = textAt(result, 'turn', 'id');
      // The send opened a turn, and nothing has been heard of that turn yet.
      const isUnconfirmed = sent !== undefined && sent === thread.turn && sent.ids.length === 0;
      if (error) {
        if (isUnconfirmed) thread.end(socket, failureOf(dig(error, 'data')));
      } else if (admission === 'queued') thread.queued();
      else if (admission === 'duplicate' && thread.hasEnded(readTurn(dig(result, 'turn')))) {
        if (isUnconfirmed) thread.end(socket, STOPPED);
      } else if (turnId) thread.progress(socket, turnId, 'thinking');
    };
  }

  #resolve(requestId: string | undefined): void {
    if (requestId === undefined) return;
    this.#serverRequests.get(requestId)?.answered(this.#socket, requestId);
    this.#serverRequests.delete(requestId);
  }

  #readServerMessage(method: string, { id, params }: JsonObject): void {
    const socket = this.#socket;
    const threads = this.#threads;
    if (method === 'thread/started') threads.load({ connection: socket, requestedAt: 0 }, dig(params, 'thread'));
    if (method === 'serverRequest/resolved') this.#resolve(idOf(dig(params, 'requestId')));
    const threadId = textAt(params, 'threadId');
    if (!threadId) return;
    const rootTurnId = textAt(params, 'turn', 'rootTurnId');
    if (rootTurnId && rootTurnId !== textAt(params, 'turn', 'id')) threads.linkByRootTurn(socket, threadId, rootTurnId);
    for (const agentId of subAgentsIn(dig(params, 'item'))) threads.addSubAgent(socket, agentId, threadId);

    const isOfTurn = WORK.test(method) || method === 'turn/completed' || method === 'error' || id !== undefined;
    const thread = isOfTurn || threads.knows(threadId) ? threads.rootOf(threadId) : undefined;
    if (!thread) return;
    const requestId = idOf(id);
    if (requestId !== undefined) this.#readServerRequest(thread, threadId, requestId, method, params);
    else if (thread.id === threadId) this.#readNotification(thread, method, params);
    else this.#readSubAgentNotification(thread, threadId, method, params);
  }

  #readSubAgentNotification(root: CodexThread, agentId: string, method: string, params: unknown): void {
    const status = method === 'thread/status/changed' ? readStatus(dig(params, 'status')) : undefined;
    if (status) root.agentStatusChanged(this.#socket, agentId, status, true);
    else if (method === 'turn/completed') root.agentEnded(this.#socket, agentId, turnIdIn(params));
    else if (WORK.test(method)) root.agentProgress(this.#socket, agentId, turnIdIn(params));
  }

  #readServerRequest(thread: CodexThread, askedBy: string, id: string, method: string, params: unknown): void {
    const ask = readAsk(method, params);
    if (!ask) return;
    this.#serverRequests.set(id, thread);
    thread.ask(this.#socket, textAt(params, 'turnId'), { ...ask, id, askedBy, itemId: textAt(params, 'itemId') });
  }

  #readNotification(thread: CodexThread, method: string, params: unknown): void {
    const socket = this.#socket;
    const turnId = turnIdIn(params);
    if (WORK.test(method)) thread.progress(socket, turnId, activityOf(method, params));
    else if (method === 'turn/completed') thread.turnCompleted(socket, readTurn(dig(params, 'turn')));
    else if (method === 'thread/name/updated') this.#page.describe(thread.id, { title: textAt(params, 'threadName') });
    else if (method === 'thread/deleted' || method === 'thread/archived') thread.end(socket, STOPPED);
    else if (method === 'thread/status/changed') {
      const status = readStatus(dig(params, 'status'));
      if (status) thread.statusChanged(socket, status, true);
    } else if (method === 'error') {
      const error = dig(params, 'error');
      if (dig(params, 'willRetry') === true) thread.progress(socket, turnId, 'retrying');
      else if (!isHarmless(error)) thread.error(socket, turnId, failureOf(error));
    }
  }
}

/** A request's id is a number, which may be 0, or a string. */
function idOf(id: unknown): string | undefined {
  return typeof id === 'number' || typeof id === 'string' ? String(id) : undefined;
}

function turnIdIn(params: unknown): string | undefined {
  return textAt(params, 'turnId') ?? textAt(params, 'turn', 'id');
}

function activityOf(method: string, params: unknown): Activity {
  // After an item the model may think for long, even if that item was a message.
  if (method === 'item/completed' || method.startsWith('turn/')) return 'thinking';
  return lookUp(ACTIVITIES, textAt(params, 'item', 'type') ?? method.split('/')[1]) ?? 'using_tools';
}
