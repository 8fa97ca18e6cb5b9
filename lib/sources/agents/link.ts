/** Keeps a port to the companion open while the setting is on and the permission is held, and says why it is not. */
import type { AgentInfo, LinkState } from '../../messages/companion';
import type { CompanionPlatform } from './platform';
import { CompanionPort, type Transaction } from './port';

export interface LinkEvents {
  /** The companion has greeted, and waits for `start`. */
  onOpen(port: CompanionPort): Promise<void>;
  onTransaction(transaction: Transaction, port: CompanionPort): Promise<void>;
  /** `state` or `agents` has changed. */
  onChange(state: LinkState): void;
}

/** After these, the alarm alone tries again. */
const RETRY_DELAYS_MS = [250, 500, 1000, 2000, ...Array<number>(10).fill(4000)];

/** A port that lasted this long was no crash loop. */
const STEADY_AFTER_MS = 10_000;

/** Nothing else wakes a worker that was killed with the port open. */
const WAKE_PERIOD_MS = 30_000;

/**
 * A worker that cannot open ports has to end, which it does after 30 s with no event. `runtime.reload()` would be
 * quicker, but it disables an extension that was loaded from the command line.
 */
const RESTART_PERIOD_MS = 40_000;

export class Link {
  state: LinkState = 'off';
  agents: AgentInfo[] = [];
  /** Open, or being opened. */
  port: CompanionPort | null = null;
  private isEnabled: boolean | undefined;
  private readonly waiting: (() => void)[] = [];
  private failures = 0;
  private retryTimer: ReturnType<typeof setTimeout> | undefined;
  private wakePeriod: number | null | undefined;

  constructor(
    private readonly platform: CompanionPlatform,
    private readonly events: LinkEvents,
  ) {
    platform.onCheckDue(() => void this.check());
  }

  setEnabled(isEnabled: boolean): void {
    if (isEnabled === this.isEnabled) return;
    this.isEnabled = isEnabled;
    this.failures = 0;
    if (isEnabled) this.restart();
    else this.shut('off');
  }

  /** Has the companion tell everything again. */
  restart(): void {
    if (!this.isEnabled) return;
    this.shut('connecting');
    void this.check();
  }

  /** Opens the port if it should be open. Closes it if the permission is gone or the companion hangs, as the browser does not. */
  async check(): Promise<void> {
    if (!this.isEnabled) return;
    const hasPermission = await this.platform.hasPermission();
    if (!this.isEnabled) return;
    if (!hasPermission) this.shut('no_permission');
    else if (this.port) void this.port.failIfHung();
    else this.open();
  }

  /** Waits for a connection that is being made, as it is when a click has woken the worker. Null if there is none. */
  async connectedPort(): Promise<CompanionPort | null> {
    while (this.isEnabled === undefined || this.state === 'connecting') {
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
    return this.state === 'connected' ? this.port : null;
  }

  private open(): void {
    clearTimeout(this.retryTimer);
    const openedAt = Date.now();
    let hasGreeted = false;
    const port: CompanionPort = new CompanionPort({
      onHello: (agents) => {
        this.agents = agents;
        if (hasGreeted) this.events.onChange(this.state);
        else this.events.onOpen(port).catch(() => port.fail('exited'));
        hasGreeted = true;
      },
      onTransaction: async (transaction) => {
        await this.events.onTransaction(transaction, port);
        if (this.port === port) this.setState('connected');
      },
      onFailure: (state) => {
        if (hasGreeted && Date.now() - openedAt >= STEADY_AFTER_MS) this.failures = 0;
        const delay = RETRY_DELAYS_MS[this.failures++];
        // A companion that was running gets a new start before anyone is troubled.
        this.shut(this.state === 'connected' && delay !== undefined ? 'connecting' : state);
        if (delay !== undefined) this.retryTimer = setTimeout(() => void this.check(), delay);
      },
    });
    if (port.open(this.platform)) this.port = port;
    else this.setState('needs_restart');
  }

  private shut(state: LinkState): void {
    clearTimeout(this.retryTimer);
    this.port?.close();
    this.port = null;
    this.setState(state);
  }

  private setState(state: LinkState): void {
    const period = state === 'off' ? null : state === 'needs_restart' ? RESTART_PERIOD_MS : WAKE_PERIOD_MS;
    if (period !== this.wakePeriod) this.platform.wakeEvery(period);
    this.wakePeriod = period;
    for (const resolve of this.waiting.splice(0)) resolve();
    if (state === this.state) return;
    this.state = state;
    this.events.onChange(state);
  }
}
