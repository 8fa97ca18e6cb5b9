import { BoundedMap } from '../shared/bounded';
import type { Page } from '../types';
import { Limits } from './errors';
import { LiveTurn, type Send } from './live-turn';

const MAX_CONVERSATIONS = 64;

/** The newest turn of each conversation that this page has had to do with. */
export class Turns {
  readonly limits = new Limits();
  private readonly newest = new BoundedMap<string, LiveTurn>(MAX_CONVERSATIONS);
  private readonly previous = new BoundedMap<string, LiveTurn>(MAX_CONVERSATIONS);

  constructor(readonly page: Page) {}

  create(send?: Send): LiveTurn {
    return new LiveTurn(this.limits, send);
  }

  track(conversationId: string, live: LiveTurn): LiveTurn {
    const before = this.newest.get(conversationId);
    if (before && before !== live) this.previous.set(conversationId, before);
    this.newest.set(conversationId, live);
    return live;
  }

  of(conversationId: string): LiveTurn | undefined {
    return this.newest.get(conversationId);
  }

  open(conversationId: string): LiveTurn | undefined {
    const live = this.of(conversationId);
    return live?.end ? undefined : live;
  }

  /** The open turn, or else a new one for work that began elsewhere. */
  join(conversationId: string): LiveTurn {
    return this.open(conversationId) ?? this.track(conversationId, this.create());
  }

  /** The turn that goes by this exchange id, and its conversation. */
  named(exchangeId: string): [conversationId: string, live: LiveTurn] | undefined {
    return [...this.newest, ...this.previous].find(([, live]) => live.ids.has(exchangeId));
  }

  /** News of the turn before can arrive after the next has begun. */
  isOld(conversationId: string, messageId: string | undefined, exchangeId?: string): boolean {
    const live = this.previous.get(conversationId);
    if (!live || this.of(conversationId)?.transcript.has(messageId)) return false;
    return live.transcript.has(messageId) || (exchangeId !== undefined && live.ids.has(exchangeId));
  }
}
