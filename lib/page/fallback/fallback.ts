/**
 * Reads the turns that no adapter understands. From the user's send until its turn is over, it follows all the page's
 * traffic. At any other time it wants no request, and notes only when traffic comes, and the sizes of sockets' frames.
 */
import { MAX_THREADS_PER_TAB } from '../../messages/limits';
import type { EvidenceSignal } from '../../messages/signals';
import { BoundedSet } from '../../providers/shared/bounded';
import type { PageContext } from '../connection';
import type { RequestListener, SocketListener, TrafficListener } from '../tap/types';
import type { Composer } from './composer';
import { endpointOf, isStreamType, SOCKET } from './flow';
import { followEventSource, followPulses, followRequest, followSocket, NOT_A_REPLY, thenAsChannel } from './listeners';
import { Send } from './send';
import { SentTurn, showsUnderstanding, type TurnHost } from './sent-turn';
import { MIN_GAP_MS, Ticks } from './ticks';

/** A request this soon after a click or a key press is the user's, and so no tick. */
const AFTER_GESTURE_MS = 2000;

export class Fallback implements TrafficListener {
  readonly #host: TurnHost;
  readonly #turns = new Set<SentTurn>();
  readonly #requestTicks = new Ticks<string>();
  /** The threads whose current turn the adapter reads. */
  readonly #understood = new BoundedSet<string>(MAX_THREADS_PER_TAB);
  /** The newest open turn, and a gesture since that may be another send. New traffic goes to both. */
  #current: SentTurn | undefined;
  #candidate: SentTurn | undefined;
  #gestureAt = 0;
  #openSockets = 0;
  /** The close of a response that we do not read cannot be seen. */
  #hasHadChannel = false;
  #isAdapterProven = false;

  constructor(page: PageContext, url: () => URL) {
    this.#host = {
      page,
      url,
      gestureAt: () => this.#gestureAt,
      hasChannel: () => this.#openSockets > 0 || this.#hasHadChannel,
      isAdapterProven: () => this.#isAdapterProven,
      opened: (turn) => this.#opened(turn),
      ended: (turn) => {
        this.#turns.delete(turn);
        if (this.#current === turn) this.#current = undefined;
        if (this.#candidate === turn) this.#candidate = undefined;
      },
    };
  }

  /** A click, or a key other than typing. `composer` is the one with text in it that this may send. */
  noteGesture(composer: Composer | undefined, by: Send['by']): void {
    const { threads, outbox } = this.#host.page;
    this.#candidate?.noteUserMovedOn();
    this.#gestureAt = Date.now();
    // What is sent into a turn that the adapter reads is queued or is an answer, and the adapter knows which.
    const shown = threads.shown ?? '';
    if (!composer || outbox.isMuted || (this.#understood.has(shown) && outbox.isLive(shown))) return;
    this.#candidate?.end();
    this.#candidate = new SentTurn(new Send(composer, by), this.#host);
    this.#turns.add(this.#candidate);
  }

  noteTyping(): void {
    this.#candidate?.noteUserMovedOn();
  }

  noteSignal(signal: EvidenceSignal): void {
    if (this.#turns.size > 0 && [...this.#turns].some(({ reporter }) => reporter.owns(signal))) return;
    if (showsUnderstanding(signal)) {
      this.#understood.add(signal.thread);
      this.#isAdapterProven ||= signal.source === 'wire';
    }
    if (this.#turns.size === 0) return;
    // An adapter's send belongs to the newest gesture alone.
    for (const turn of signal.kind === 'send' ? this.#listening().slice(-1) : this.#listening())
      turn.noteSignal(signal);
  }

  renamed(from: string, to: string): void {
    for (const turn of this.#turns) turn.reporter.renamed(from, to);
  }

  /** The page is going away. */
  stop(): void {
    for (const turn of this.#turns) turn.end();
  }

  request(method: string, url: URL, via?: 'eventsource'): RequestListener | undefined {
    const turns = this.#listening();
    if (!url.protocol.startsWith('http')) return undefined;
    const endpoint = endpointOf(method, url);
    const now = Date.now();
    if (turns.length === 0) {
      if (now - this.#gestureAt > AFTER_GESTURE_MS) this.#requestTicks.learn(endpoint, now);
      this.#hasHadChannel ||= via === 'eventsource';
      return via === 'eventsource' ? followEventSource(this.#listening, url) : undefined;
    }
    // One earlier POST may have been for a title, to the chat's own address.
    const mayTick = method === 'GET' || this.#requestTicks.hasPeriod(endpoint);
    // Until a reply has streamed, steady requests may be polls for it.
    const mayBeNewTick = turns.some((turn) => turn.hasStreamed);
    const isTick =
      (mayTick && this.#requestTicks.isDue(endpoint, now)) ||
      (mayBeNewTick && this.#requestTicks.isSteady(endpoint, now, MIN_GAP_MS));
    const listener = followRequest(turns.map((turn) => ({ turn, flow: turn.follow(method, url, isTick) })));
    return via === 'eventsource' ? thenAsChannel(listener, followEventSource(this.#listening, url)) : listener;
  }

  socket(url: URL): SocketListener {
    const listener = followSocket(this.#listening, url, SOCKET);
    this.#openSockets += 1;
    return {
      ...listener,
      closed: (how) => {
        this.#openSockets -= 1;
        listener.closed(how);
      },
    };
  }

  channel(url: URL, contentType: string): (() => void) | undefined {
    if (NOT_A_REPLY.test(contentType)) return undefined;
    this.#hasHadChannel ||= isStreamType(contentType);
    return followPulses(this.#listening, url);
  }

  /** Once a composer has emptied in another chat, new traffic is no longer the earlier turn's. */
  readonly #listening = (): SentTurn[] => {
    const [current, candidate] = [this.#current, this.#candidate];
    const hasMovedOn = candidate?.send.isCleared && current?.reporter.thread !== this.#host.page.threads.shown;
    return [hasMovedOn ? undefined : current, candidate].filter((turn) => turn !== undefined);
  };

  #opened(turn: SentTurn): void {
    this.#understood.delete(turn.reporter.thread ?? '');
    if (turn !== this.#candidate) return;
    this.#candidate = undefined;
    this.#current = turn;
    for (const earlier of this.#turns) if (earlier !== turn) earlier.supersede(turn);
  }
}
