/**
 * Carries a page's signals to the background. It holds that:
 * - one batch is on its way at a time, and is sent again under the same number until it is acknowledged;
 * - nothing of the page's leaves before the background has said that the site is watched, and whether titles may go.
 */
import { MAX_BATCH_CHARACTERS, MAX_SIGNALS_IN_BATCH, SIGNAL_BURST } from '../../messages/limits';
import type { RelayMessage, TabConfig, TabStatus } from '../../messages/signals';
import { parseJson } from '../../wire/json';
import { uniqueId } from '../ids';
import { TokenBucket } from './allowance';

export interface CourierHost {
  send(message: RelayMessage): Promise<TabConfig | undefined>;
  status(): TabStatus;
  obey(orders: TabConfig): void;
}

export interface QueuedSignal {
  provider: unknown;
  signal: unknown;
}

/** The first is at once: the usual failure is a worker that died, and a hidden tab's timers are slow. */
const RETRY_AFTER_MS = [0, 250, 1000, 5000, 15_000];

function withoutTitle(signal: unknown): unknown {
  return typeof signal === 'object' ? { ...signal, title: undefined } : signal;
}

export class RelayClient {
  orders: TabConfig | null = null;
  private readonly document = uniqueId();
  private readonly allowance = new TokenBucket();
  private sequence = 0;
  private waiting: QueuedSignal[] = [];
  private unacknowledged: QueuedSignal[] | null = null;
  private hasNews = false;
  private hasDropped = false;
  private isLeaving = false;
  private isStopped = true;

  constructor(private readonly host: CourierHost) {}

  /** Takes what a page script said, or what the page pretends that it did. */
  accept(text: string): void {
    if (this.orders?.provider === null) return;
    const isAffordable = text.length <= MAX_BATCH_CHARACTERS && this.allowance.take(1, text.length);
    const { provider, signals } = ((isAffordable && parseJson(text)) || {}) as Record<string, unknown>;
    if (isAffordable && !Array.isArray(signals)) return;
    const hasRoom = Array.isArray(signals) && this.waiting.length + signals.length <= SIGNAL_BURST;
    if (hasRoom && this.allowance.take(signals.length, 0)) {
      this.waiting.push(...signals.map((signal) => ({ provider, signal })));
    } else this.hasDropped = true;
    this.dispatch();
  }

  /** Starts, or starts again, by asking the background for its orders. */
  greet(): void {
    // A page that went into the back/forward cache may never hear the answer to its last words.
    if (this.isLeaving) this.unacknowledged = null;
    this.isStopped = false;
    this.isLeaving = false;
    if (this.orders?.provider === null) this.orders = null;
    this.report();
  }

  /** Sends the tab's status, even with no signal to go with it. */
  report(): void {
    this.hasNews = true;
    this.dispatch();
  }

  /** The page is unloading, so there is no time to wait for an acknowledgement. */
  leave(): void {
    this.isLeaving = true;
    this.report();
  }

  /** Gives up all that was not acknowledged, for a newer relay to deliver. */
  handOver(): QueuedSignal[] {
    this.isStopped = true;
    return [...(this.unacknowledged ?? []), ...this.waiting.splice(0)];
  }

  receive(orders: TabConfig): void {
    this.orders = orders;
    if (orders.provider === null) this.waiting = [];
    this.host.obey(orders);
  }

  private dispatch(): void {
    if (this.isStopped || this.orders?.provider === null || (this.unacknowledged && !this.isLeaving)) return;
    const parcels = this.orders ? this.waiting.splice(0, MAX_SIGNALS_IN_BATCH) : [];
    if (parcels.length === 0 && !this.hasNews && !this.hasDropped) return;
    // Said after the signals that came before the drop, which would otherwise seem to mend it.
    const tellsOfDrop = this.hasDropped && this.waiting.length === 0;
    if (tellsOfDrop) this.hasDropped = false;
    this.hasNews = false;
    this.unacknowledged = parcels;
    this.sequence += 1;
    void this.deliver(parcels, this.sequence, this.isLeaving ? 'left' : tellsOfDrop ? 'over_limit' : undefined);
  }

  private async deliver(parcels: QueuedSignal[], sequence: number, trouble: RelayMessage['trouble']): Promise<void> {
    for (let attempt = 0; !this.isStopped; attempt += 1) {
      const ours = parcels.filter(({ provider }) => provider === this.orders?.provider);
      const signals = ours.map(({ signal }) => (this.orders?.titles ? signal : withoutTitle(signal)));
      const { document } = this;
      const message: RelayMessage = { type: 'relay', document, sequence, signals, trouble, ...this.host.status() };
      const orders = await this.host.send(message).catch(() => undefined);
      if (orders) this.receive(orders);
      if (orders || trouble === 'left') break;
      const delay = RETRY_AFTER_MS[attempt] ?? RETRY_AFTER_MS.at(-1);
      if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
    }
    if (this.unacknowledged === parcels) this.unacknowledged = null;
    this.dispatch();
  }
}
