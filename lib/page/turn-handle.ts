import { MAX_IDS, MAX_LISTED_ASKS } from '../messages/limits';
import { isProvisional } from '../messages/signals';
import type { Evidence } from '../model/observation';
import type { AskReason, FailureReason, Phase } from '../model/vocabulary';
import type { AskOptions, MaybeId, ThreadDetails, TurnHandle } from '../providers/types';
import { toId, uniqueId } from './ids';
import type { ThreadRef } from './threads';

/** What a handle needs of its connection. */
export interface TurnOwner {
  report(handle: PageTurn, evidence: Evidence): void;
  hold(handle: PageTurn): void;
  release(handle: PageTurn): void;
  rename(thread: ThreadRef, to: string): void;
  describe(thread: string, details: ThreadDetails): void;
}

/** Turns an adapter's calls into evidence, letting through nothing but ids, enums and numbers. */
export class PageTurn implements TurnHandle {
  /** Replaced, never changed in place: queued signals share it. */
  ids: string[] = [];
  occurredAt: number | undefined;
  private phase: Phase = 'streaming';
  private isSent = false;

  constructor(
    private readonly owner: TurnOwner,
    public thread: ThreadRef,
    readonly source: 'wire' | 'record',
  ) {}

  get threadId(): string | null {
    return isProvisional(this.thread.id) ? null : this.thread.id;
  }

  identify(threadId: MaybeId): void {
    if (threadId === this.thread.id) return;
    const id = toId(threadId);
    if (id === undefined || id === this.thread.id || isProvisional(id)) return;
    if (isProvisional(this.thread.id)) {
      this.owner.rename(this.thread, id);
      return;
    }
    // The address misled us: take the send back from that thread, quietly, and give it to the right one.
    const { isSent } = this;
    if (isSent) this.stop();
    this.release();
    this.thread = { id };
    if (isSent) this.send(this.phase);
  }

  alias(...ids: MaybeId[]): void {
    for (const value of ids) {
      if (this.ids.includes(value as string)) continue;
      const id = toId(value);
      if (id === undefined || this.ids.includes(id)) continue;
      // The first ids name the turn and the last are in use, so the middle gives way.
      const kept = this.ids.length < MAX_IDS ? this.ids : this.ids.filter((_, index) => index !== MAX_IDS / 2);
      this.ids = [...kept, id];
    }
  }

  describe(details: ThreadDetails): void {
    this.owner.describe(this.thread.id, details);
  }

  dated(occurredAt: number | undefined): TurnHandle {
    this.occurredAt = occurredAt;
    return this;
  }

  send(phase: Phase = 'streaming'): void {
    this.ids = [uniqueId(), ...this.ids].slice(0, MAX_IDS);
    this.phase = phase;
    this.isSent = true;
    this.work({ kind: 'send', phase });
  }

  busy(phase?: Phase): void {
    this.work({ kind: 'busy', phase });
  }

  progress(phase: Phase = 'streaming', position?: number): void {
    this.work({ kind: 'progress', phase, position });
  }

  handOff(id: string, phase: Phase): void {
    this.end({ kind: 'hand_off', id: toId(id) ?? 'job', phase });
  }

  release(): void {
    this.owner.release(this);
  }

  ask(reason: AskReason, { id, closesOnWork, expiresAt, holdMs }: AskOptions = {}): void {
    this.owner.report(this, { kind: 'ask', reason, id: toId(id), closesOnWork, expiresAt, holdMs });
  }

  answer(...askId: [MaybeId?]): void {
    const id = toId(askId[0]);
    // An id that is missing from the traffic must not close every ask.
    if (id !== undefined || askId.length === 0) this.work({ kind: 'answer', id });
  }

  asksListed(openIds: MaybeId[]): void {
    const open = openIds.flatMap((id) => toId(id) ?? []);
    if (open.length <= MAX_LISTED_ASKS) this.owner.report(this, { kind: 'asks_listed', open });
  }

  complete({ holdMs }: { holdMs?: number } = {}): void {
    this.end({ kind: 'complete', holdMs });
  }

  fail(reason: FailureReason, { resetAt, graceMs }: { resetAt?: number; graceMs?: number } = {}): void {
    this.end({ kind: 'fail', reason, resetAt, graceMs });
  }

  stop(): void {
    this.end({ kind: 'stop' });
  }

  idle(): void {
    this.end({ kind: 'idle' });
  }

  broke(cause: 'closed' | 'network' | 'left', { graceMs }: { graceMs?: number } = {}): void {
    this.end({ kind: 'break', cause, graceMs });
  }

  private work(evidence: Evidence): void {
    if (this.source === 'wire') this.owner.hold(this);
    this.owner.report(this, evidence);
  }

  private end(evidence: Evidence): void {
    this.release();
    this.owner.report(this, evidence);
  }
}
