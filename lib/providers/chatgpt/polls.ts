/** A turn whose stream cannot be resumed is followed only by the page's status polls, until the page gives up. */
import { dig, listAt, numberAt } from '../shared/json';
import type { Connection, Exchange, Page } from '../types';
import type { LiveTurn } from './live-turn';
import { chatgpt } from './site';

/** The page polls every 5 s, but a hidden tab may run its timers only once a minute. */
const POLL_TIMEOUT_MS = 65_000;
/** The page reports its counters in batches, some time after it gave up. */
const REPORT_WITHIN_MS = 5 * 60_000;
const GAVE_UP_METRIC = 'chatgpt_web_message_delivery_failure_shown';

interface Poll {
  at: number;
  timer: ReturnType<typeof setTimeout>;
}

export class Polls {
  readonly #page: Page;
  /** Least recently polled first. */
  readonly #latest = new Map<LiveTurn, Poll>();

  constructor(page: Page) {
    this.#page = page;
  }

  /** The page asked for the status of this turn. */
  requested(connection: Connection, live: LiveTurn): void {
    clearTimeout(this.#latest.get(live)?.timer);
    this.#latest.delete(live);
    for (const [old, { at }] of this.#latest) if (Date.now() - at > REPORT_WITHIN_MS) this.#latest.delete(old);
    if (!live.isDisconnected) return;
    const timer = setTimeout(() => this.#timedOut(connection, live), POLL_TIMEOUT_MS);
    this.#latest.set(live, { at: Date.now(), timer });
  }

  /** Reads the page's own counters. They name no thread, so the failure is that of a turn which this page polled. */
  readCounters(exchange: Exchange): undefined {
    if (this.#latest.size === 0 || !listAt(exchange.body.json(), 'counters').some(isGiveUp)) return;
    const polled = [...this.#latest].flatMap(([live, { at }]) =>
      live.isDisconnected && Date.now() - at < REPORT_WITHIN_MS ? live : [],
    );
    const live = polled.find((each) => this.#isShown(each)) ?? polled[0];
    if (!live) return;
    clearTimeout(this.#latest.get(live)?.timer);
    this.#latest.delete(live);
    // A break, not a failure: the server may still finish the turn, and that end must count.
    const turn = live.handle.via(exchange);
    turn.busy();
    turn.broke('network', { graceMs: 0 });
  }

  #timedOut(connection: Connection, live: LiveTurn): void {
    if (live.isDisconnected) live.handle.via(connection).broke(this.#isShown(live) ? 'network' : 'left');
  }

  #isShown({ handle }: LiveTurn): boolean {
    const { threadId, provisional } = chatgpt.locate(this.#page.url());
    return provisional === true || threadId === handle.threadId;
  }
}

function isGiveUp(counter: unknown): boolean {
  return (
    dig(counter, 'metric') === GAVE_UP_METRIC &&
    dig(counter, 'tags', 'source') === 'completion_stream_polling_fallback' &&
    numberAt(counter, 'value') !== 0
  );
}
