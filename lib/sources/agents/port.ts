/** One open port to the companion: its greeting, its transactions, and the answers to requests. */
import {
  type AgentInfo,
  type Directions,
  type ExtensionMessage,
  type HostMessage,
  type LinkState,
  PROTOCOL_VERSION,
  type SessionRef,
  type SessionUpdate,
} from '../../messages/companion';
import { parseHostMessage } from '../../messages/companion-schema';
import type { CompanionPlatform, NativePort } from './platform';

export interface Transaction extends Omit<Extract<HostMessage, { type: 'commit' }>, 'type' | 'sequence'> {
  updates: SessionUpdate[];
  /** The first on its port. It tells of every live session. */
  isCatchUp: boolean;
}

export interface PortEvents {
  onHello(agents: AgentInfo[]): void;
  /** Resolves once the transaction is stored. */
  onTransaction(transaction: Transaction): Promise<void>;
  onFailure(state: LinkState): void;
}

type Question = { type: 'ping' } | { type: 'focus' | 'directions'; session: SessionRef };
type Reply = Extract<HostMessage, { request: number }>;

/** A companion that has not caught up by then is stuck. */
const CATCH_UP_TIMEOUT_MS = 60_000;
const REPLY_TIMEOUT_MS = 8000;

function failureOf(error: string): LinkState {
  if (/not found|no such native application/i.test(error)) return 'not_registered';
  return /forbidden|permission to use/i.test(error) ? 'forbidden' : 'exited';
}

export class CompanionPort {
  private native: NativePort | null = null;
  private updates: SessionUpdate[] = [];
  private hasCaughtUp = false;
  private catchUpTimer: ReturnType<typeof setTimeout> | undefined;
  private requests = 0;
  private readonly awaited = new Map<number, (reply: Reply | null) => void>();

  constructor(private readonly events: PortEvents) {}

  /** False if this worker cannot open ports. */
  open(platform: CompanionPlatform): boolean {
    this.native = platform.connect({
      onMessage: (raw) => this.receive(raw),
      onClose: (error) => this.fail(failureOf(error)),
    });
    if (this.native) this.catchUpTimer = setTimeout(() => this.fail('exited'), CATCH_UP_TIMEOUT_MS);
    return this.native !== null;
  }

  close(): void {
    clearTimeout(this.catchUpTimer);
    this.native?.close();
    this.native = null;
    for (const settle of this.awaited.values()) settle(null);
  }

  send(message: ExtensionMessage): void {
    this.native?.send(message);
  }

  /** A companion that hangs keeps its port open, and its silence would pass for that of idle agents. */
  async failIfHung(): Promise<void> {
    if (this.hasCaughtUp && !(await this.ask({ type: 'ping' }))) this.fail('exited');
  }

  async focus(session: SessionRef): Promise<boolean> {
    const reply = await this.ask({ type: 'focus', session });
    return reply?.type === 'focused' && reply.succeeded;
  }

  async directions(session: SessionRef): Promise<Directions | null> {
    const reply = await this.ask({ type: 'directions', session });
    return reply?.type === 'directions' ? { folder: reply.folder, command: reply.command, live: reply.live } : null;
  }

  private ask(question: Question): Promise<Reply | null> {
    const request = ++this.requests;
    return new Promise((resolve) => {
      const settle = (reply: Reply | null): void => {
        clearTimeout(timer);
        this.awaited.delete(request);
        resolve(reply);
      };
      const timer = setTimeout(settle, REPLY_TIMEOUT_MS, null);
      this.awaited.set(request, settle);
      this.send({ ...question, request });
    });
  }

  fail(state: LinkState): void {
    if (!this.native) return;
    this.close();
    this.events.onFailure(state);
  }

  private receive(raw: unknown): void {
    const message = this.native && parseHostMessage(raw);
    switch (message?.type) {
      case 'hello':
        if (message.protocol === PROTOCOL_VERSION) this.events.onHello(message.agents);
        else this.fail('incompatible');
        break;
      case 'update':
        this.updates.push(message);
        break;
      case 'commit':
        this.commit(message);
        break;
      case 'pong':
      case 'focused':
      case 'directions':
        this.awaited.get(message.request)?.(message);
    }
  }

  private commit({ sequence, inStepAt, front }: Extract<HostMessage, { type: 'commit' }>): void {
    const transaction = { updates: this.updates, inStepAt, front, isCatchUp: !this.hasCaughtUp };
    this.updates = [];
    this.hasCaughtUp = true;
    clearTimeout(this.catchUpTimer);
    this.events.onTransaction(transaction).then(
      () => this.send({ type: 'ack', sequence }),
      // The next port reads it all again.
      () => this.fail('exited'),
    );
  }
}
