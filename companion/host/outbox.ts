/** Sends updates in transactions, one at a time. What comes while one is unacknowledged goes into the next. */
import {
  type FrontSession,
  type HostMessage,
  MAX_SIGNALS_IN_UPDATE,
  type SessionUpdate,
} from '../../lib/messages/companion';

export class Outbox {
  private waiting: SessionUpdate[] = [];
  private isDue = false;
  private isOpen = false;
  private sequence = 0;
  private isInFlight = false;

  constructor(
    private readonly send: (message: HostMessage) => void,
    /** Asked for each transaction, so that news arrives together with whether the user is looking at it. */
    private readonly inFront: (updates: SessionUpdate[]) => Promise<FrontSession[]>,
  ) {}

  add(update: SessionUpdate): void {
    this.waiting.push(update);
    this.commitSoon();
  }

  /** The catch-up is complete. It goes as one transaction, so that no state that has already passed is announced. */
  open(): void {
    this.isOpen = true;
    this.commitSoon();
  }

  acknowledge(sequence: number): void {
    if (sequence !== this.sequence) return;
    this.isInFlight = false;
    if (this.isDue) this.commitSoon();
  }

  commitSoon(): void {
    this.isDue = true;
    if (!this.isOpen || this.isInFlight) return;
    this.isInFlight = true;
    this.sequence += 1;
    setImmediate(() => void this.commit());
  }

  private async commit(): Promise<void> {
    const updates = this.waiting;
    const inStepAt = Date.now();
    this.waiting = [];
    this.isDue = false;
    const front = await this.inFront(updates);
    for (const update of updates) this.sendInParts(update);
    this.send({ type: 'commit', sequence: this.sequence, inStepAt, front });
  }

  private sendInParts({ signals, ...session }: SessionUpdate): void {
    for (let start = 0; start === 0 || start < signals.length; start += MAX_SIGNALS_IN_UPDATE) {
      this.send({ type: 'update', ...session, signals: signals.slice(start, start + MAX_SIGNALS_IN_UPDATE) });
    }
  }
}
