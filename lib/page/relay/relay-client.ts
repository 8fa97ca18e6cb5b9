/**
 * Carries a page's signals to the background. It guarantees that:
 * - one batch is on its way at a time, and is sent again under the same number until it is acknowledged;
 * - nothing of the page's leaves before the background has said that the site is watched, and whether titles may go.
 */
import { MAX_BATCH_CHARACTERS, MAX_SIGNALS_IN_BATCH, SIGNAL_BURST } from '../../messages/limits';
import type { RelayMessage, TabConfig, TabStatus } from '../../messages/signals';
import { parseJson } from '../../wire/json';
import { uniqueId } from '../ids';
import { TokenBucket } from './token-bucket';

export interface RelayHost {
  send(message: RelayMessage): Promise<TabConfig | undefined>;
  status(): TabStatus;
  applyConfig(config: TabConfig): void;
}

export interface QueuedSignal {
  provider: unknown;
  signal: unknown;
}

/** The first is at once: the usual failure is a worker that died, and a hidden tab's timers are slow. */
const RETRY_DELAYS_MS = [0, 250, 1000, 5000, 15_000];

function withoutText(signal: unknown): unknown {
  return typeof signal === 'object'
    ? { ...signal, title: undefined, project: undefined, askingTool: undefined }
    : signal;
}

export class RelayClient {
  config: TabConfig | null = null;
  readonly #document = uniqueId();
  readonly #bucket = new TokenBucket();
  #sequence = 0;
  #waiting: QueuedSignal[] = [];
  #unacknowledged: QueuedSignal[] | null = null;
  #hasStatusToSend = false;
  #hasDropped = false;
  #isLeaving = false;
  #isStopped = true;
  readonly #host: RelayHost;

  constructor(host: RelayHost) {
    this.#host = host;
  }

  /** Takes a batch from the page script. It is untrusted: the page can post one too. */
  accept(text: string): void {
    if (this.config?.provider === null) return;
    const isWithinLimits = text.length <= MAX_BATCH_CHARACTERS && this.#bucket.take(1, text.length);
    const { provider, signals } = ((isWithinLimits && parseJson(text)) || {}) as Record<string, unknown>;
    if (isWithinLimits && !Array.isArray(signals)) return;
    const hasRoom = Array.isArray(signals) && this.#waiting.length + signals.length <= SIGNAL_BURST;
    if (hasRoom && this.#bucket.take(signals.length, 0)) {
      this.#waiting.push(...signals.map((signal) => ({ provider, signal })));
    } else this.#hasDropped = true;
    this.#dispatch();
  }

  /** Starts, or starts again, by asking the background for the tab's config. */
  connect(): void {
    // A page that went into the back/forward cache may never hear its last batch acknowledged.
    if (this.#isLeaving) this.#unacknowledged = null;
    this.#isStopped = false;
    this.#isLeaving = false;
    if (this.config?.provider === null) this.config = null;
    this.sendStatus();
  }

  /** Sends the tab's status, even with no signal to go with it. */
  sendStatus(): void {
    this.#hasStatusToSend = true;
    this.#dispatch();
  }

  /** The page is unloading, so there is no time to wait for an acknowledgement. */
  leave(): void {
    this.#isLeaving = true;
    this.sendStatus();
  }

  /** Gives up all that was not acknowledged, for a newer relay to deliver. */
  handOver(): QueuedSignal[] {
    this.#isStopped = true;
    return [...(this.#unacknowledged ?? []), ...this.#waiting.splice(0)];
  }

  receive(config: TabConfig): void {
    this.config = config;
    if (config.provider === null) this.#waiting = [];
    this.#host.applyConfig(config);
  }

  #dispatch(): void {
    if (this.#isStopped || this.config?.provider === null || (this.#unacknowledged && !this.#isLeaving)) return;
    const batch = this.config ? this.#waiting.splice(0, MAX_SIGNALS_IN_BATCH) : [];
    if (batch.length === 0 && !this.#hasStatusToSend && !this.#hasDropped) return;
    // Reported after the signals that came before the drop, which would otherwise seem to recover from it.
    const reportsDrop = this.#hasDropped && this.#waiting.length === 0;
    if (reportsDrop) this.#hasDropped = false;
    this.#hasStatusToSend = false;
    this.#unacknowledged = batch;
    this.#sequence += 1;
    void this.#deliver(batch, this.#sequence, this.#isLeaving ? 'left' : reportsDrop ? 'over_limit' : undefined);
  }

  async #deliver(batch: QueuedSignal[], sequence: number, trouble: RelayMessage['trouble']): Promise<void> {
    for (let attempt = 0; !this.#isStopped; attempt += 1) {
      const ours = batch.filter(({ provider }) => provider === this.config?.provider);
      const signals = ours.map(({ signal }) => (this.config?.titles ? signal : withoutText(signal)));
      const document = this.#document;
      const message: RelayMessage = { type: 'relay', document, sequence, signals, trouble, ...this.#host.status() };
      const config = await this.#host.send(message).catch(() => undefined);
      if (config) this.receive(config);
      if (config || trouble === 'left') break;
      const delay = RETRY_DELAYS_MS[attempt] ?? RETRY_DELAYS_MS.at(-1);
      if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
    }
    if (this.#unacknowledged === batch) this.#unacknowledged = null;
    this.#dispatch();
  }
}
