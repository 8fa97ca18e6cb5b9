/**
 * Listens to the daemon's status feed, which is JSON-RPC. The same socket can start turns and answer approvals: this
 * sends only the handshake and two requests that read, and never replies to a request.
 */
import type { SocketClient } from '../shared/agent/system';
import type { AgentAsk } from '../shared/agent/types';
import { dig, listAt, numberAt, textAt } from '../shared/json';

export interface ThreadStatus {
  isActive: boolean;
  ask: AgentAsk | undefined;
  at: number;
}

/** Any client is sent a sub-agent's stream. None of it is needed. */
const UNWANTED = ['item/agentMessage/delta', 'item/started', 'item/completed', 'turn/started', 'turn/completed'];

export class Feed implements SocketClient {
  readonly threads = new Map<string, ThreadStatus>();
  /** The daemon refused a request, so its protocol has changed. */
  isRefused = false;
  readonly startedAt = Date.now();
  readonly #awaited = new Map<unknown, (result: unknown) => void>();
  #isListed = false;
  #nextId = 1;
  #send: (message: object) => void = () => {};

  /** It has the status of every loaded thread. */
  get isInStep(): boolean {
    return this.#isListed && this.#awaited.size === 0 && !this.isRefused;
  }

  opened(send: (message: object) => void): void {
    this.#send = send;
    const clientInfo = { name: 'turnwatch', version: '1' };
    this.#request('initialize', { clientInfo, capabilities: { optOutNotificationMethods: UNWANTED } }, () => {
      send({ method: 'initialized' });
      this.#request('thread/loaded/list', {}, (list) => this.#readThreads(list));
    });
  }

  received(message: unknown): void {
    const method = dig(message, 'method');
    const threadId = textAt(message, 'params', 'threadId');
    if (method === undefined) {
      this.#readResponse(message);
    } else if (method === 'thread/status/changed' && threadId) {
      this.#note(threadId, dig(message, 'params', 'status'), numberAt(message, 'emittedAtMs') ?? Date.now(), true);
    } else if (method === 'thread/closed' && threadId) {
      this.threads.delete(threadId);
    }
  }

  #request(method: string, params: object, onResult: (result: unknown) => void): void {
    const id = this.#nextId++;
    this.#awaited.set(id, onResult);
    this.#send({ id, method, params });
  }

  #readResponse(response: unknown): void {
    const id = dig(response, 'id');
    // One thread may fail to be read, having just closed.
    this.isRefused ||= !this.#isListed && dig(response, 'error') !== undefined;
    if (!this.isRefused) this.#awaited.get(id)?.(dig(response, 'result'));
    this.#awaited.delete(id);
  }

  #readThreads(list: unknown): void {
    this.#isListed = true;
    for (const threadId of listAt(list, 'data')) {
      if (typeof threadId !== 'string') continue;
      this.#request('thread/read', { threadId }, (result) => {
        const status = dig(result, 'thread', 'status');
        if (status && !this.threads.has(threadId)) this.#note(threadId, status, Date.now(), false);
      });
    }
  }

  /** An ask is named by the time of its notice. One that was open before the connection has no name. */
  #note(threadId: string, status: unknown, at: number, isNotice: boolean): void {
    const flags = listAt(status, 'activeFlags');
    const isQuestion = flags.includes('waitingOnUserInput');
    const reason = flags.includes('waitingOnApproval') ? 'permission' : isQuestion ? 'question' : undefined;
    const earlier = this.threads.get(threadId)?.ask;
    const id = isNotice ? `ask-${at}` : undefined;
    const ask = earlier?.reason === reason ? earlier : reason && ({ id, reason, at } as const);
    this.threads.set(threadId, { isActive: dig(status, 'type') === 'active', ask, at });
  }
}
