import { BoundedMap, MAX_LIVE_TURNS } from '../shared/bounded';
import type { Page, TurnHandle } from '../types';
import { Limits } from './errors';
import { LiveTurn, type Send } from './live-turn';

/** Only for recognising late events, which come within moments. */
const MAX_PREVIOUS_TURNS = 64;

/** The newest turn of each conversation that this page has seen. */
export class Turns {
  readonly limits = new Limits();
  readonly #newest = new BoundedMap<string, LiveTurn>(MAX_LIVE_TURNS, {
    isLive: ({ outcome }) => !outcome || outcome.kind === 'asking',
    onOverflow: ({ handle }) => handle.broke('over_limit'),
  });
  readonly #previous = new BoundedMap<string, LiveTurn>(MAX_PREVIOUS_TURNS);

  constructor(readonly page: Page) {}

  create(handle: TurnHandle, send?: Send): LiveTurn {
    return new LiveTurn(handle, this.limits, send);
  }

  track(conversationId: string, live: LiveTurn): LiveTurn {
    const before = this.#newest.get(conversationId);
    if (before && before !== live) this.#previous.set(conversationId, before);
    this.#newest.set(conversationId, live);
    return live;
  }

  of(conversationId: string): LiveTurn | undefined {
    return this.#newest.get(conversationId);
  }

  open(conversationId: string): LiveTurn | undefined {
    const live = this.of(conversationId);
    return live?.outcome ? undefined : live;
  }

  /** The open turn, or else a new one for work that began elsewhere. */
  join(conversationId: string): LiveTurn {
    return this.open(conversationId) ?? this.track(conversationId, this.create(this.page.turn(conversationId)));
  }

  /** The turn with this exchange id. */
  findByExchange(exchangeId: string): LiveTurn | undefined {
    return [...this.#newest.values(), ...this.#previous.values()].find((live) => live.handle.ids.includes(exchangeId));
  }

  /** Events of the previous turn can arrive after the next has begun. */
  isFromPreviousTurn(conversationId: string, messageId: string | undefined, exchangeId?: string): boolean {
    const live = this.#previous.get(conversationId);
    if (!live || this.of(conversationId)?.transcript.has(messageId)) return false;
    return live.transcript.has(messageId) || (exchangeId !== undefined && live.handle.ids.includes(exchangeId));
  }
}
