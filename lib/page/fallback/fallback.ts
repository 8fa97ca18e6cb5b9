/**
 * Reads the turns that no adapter understands. From the user's send until its turn is over, it follows all the page's
 * traffic. At any other time it wants no request, and notes only the sizes and times of sockets' frames.
 */
import { MAX_THREADS_PER_TAB } from '../../messages/limits';
import type { EvidenceSignal } from '../../messages/signals';
import { BoundedSet } from '../../providers/shared/bounded';
import type { PageContext } from '../connection';
import type { RequestListener, SocketListener, TrafficListener } from '../tap/types';
import type { Composer } from './composer';
import { endpointOf, type Flow, SOCKET } from './flow';
import { Send } from './send';
import { SentTurn, showsUnderstanding, type TurnHost } from './sent-turn';
import { FrameTicks, Ticks } from './ticks';

/** Read-aloud, pictures and code that the page loads are no reply. */
const NOT_A_REPLY = /^(?:audio|video|image|font)\/|javascript|css|wasm/;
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
  #isAdapterProven = false;

  constructor(page: PageContext, url: () => URL) {
    this.#host = {
      page,
      url,
      gestureAt: () => this.#gestureAt,
      hasOpenSocket: () => this.#openSockets > 0,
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
    this.#gestureAt = Date.now();
    // What is sent into a turn that the adapter reads is queued or is an answer, and the adapter knows which.
    const shown = threads.shown ?? '';
    if (!composer || outbox.isMuted || (this.#understood.has(shown) && outbox.isLive(shown))) return;
    this.#candidate?.review();
    this.#candidate?.end();
    this.#candidate = new SentTurn(new Send(composer, by), this.#host);
    this.#turns.add(this.#candidate);
  }

  /** The user goes on writing, so an Enter that left the text there was a line break. */
  noteTyping(): void {
    if (this.#candidate && !this.#candidate.send.isCleared) this.#candidate.end();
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
      return via === 'eventsource' ? asEventSource(this.socket(url)) : undefined;
    }
    // One earlier POST may have been for a title, to the chat's own address.
    const mayTick = method === 'GET' || this.#requestTicks.hasPeriod(endpoint);
    const isTick = mayTick && this.#requestTicks.isDue(endpoint, now);
    const listener = followRequest(turns.map((turn) => ({ turn, flow: turn.follow(method, url, isTick) })));
    return via === 'eventsource' ? thenAsSocket(listener, () => asEventSource(this.socket(url))) : listener;
  }

  socket(url: URL): SocketListener {
    const ticks = { sent: new FrameTicks(), received: new FrameTicks() };
    const flows = new WeakMap<SentTurn, Flow>();
    const followed = (): Followed[] =>
      this.#listening().map((turn) => {
        const flow = flows.get(turn) ?? turn.follow(SOCKET, url);
        flows.set(turn, flow);
        return { turn, flow };
      });
    this.#openSockets += 1;
    return {
      wantsFrame: (direction, size) => !ticks[direction].isTick(size, this.#listening().length > 0),
      sent(data) {
        for (const { turn, flow } of followed()) {
          flow.takeRequest(data);
          turn.review();
        }
      },
      received(data) {
        for (const { turn, flow } of followed()) {
          flow.takeFrame(data);
          turn.received(flow);
        }
      },
      closed: (how) => {
        this.#openSockets -= 1;
        for (const turn of this.#turns) {
          const flow = flows.get(turn);
          flow?.close(how);
          if (flow) turn.closed(flow, how);
        }
      },
    };
  }

  #listening(): SentTurn[] {
    return [this.#current, this.#candidate].filter((turn) => turn !== undefined);
  }

  #opened(turn: SentTurn): void {
    this.#understood.delete(turn.reporter.thread ?? '');
    if (turn !== this.#candidate) return;
    this.#candidate = undefined;
    this.#current = turn;
    for (const earlier of this.#turns) if (earlier !== turn) earlier.supersede(turn);
  }
}

interface Followed {
  turn: SentTurn;
  flow: Flow;
}

function followRequest(all: Followed[]): RequestListener {
  const followed = (): Followed[] => all.filter(({ turn, flow }) => turn.follows(flow));
  return {
    body(body) {
      for (const { turn, flow } of followed()) {
        flow.takeRequest(body);
        turn.review();
      }
    },
    response(head) {
      for (const { turn, flow } of followed()) {
        flow.head = head;
        if (NOT_A_REPLY.test(head.contentType)) turn.drop((other) => other === flow);
      }
      return followed().length > 0;
    },
    chunk(chunk) {
      for (const { turn, flow } of followed()) {
        flow.takeChunk(chunk);
        turn.received(flow);
      }
      return followed().length > 0;
    },
    closed(how) {
      for (const { turn, flow } of followed()) {
        flow.close(how);
        turn.closed(flow, how);
      }
    },
  };
}

/** An EventSource that was open before the send is a channel, as a socket is. Each chunk is one event. */
function asEventSource(socket: SocketListener): RequestListener {
  return {
    body() {},
    response: () => true,
    chunk(chunk) {
      if (socket.wantsFrame?.('received', chunk.length))
        socket.received(String(chunk).replace(/^(?:event|id):.*\n|^data: /gm, ''));
      return true;
    },
    closed: (how) => socket.closed(how),
  };
}

/** An EventSource that outlasts the turn that opened it is a channel for the next. */
function thenAsSocket(first: RequestListener, next: () => RequestListener): RequestListener {
  let listener = first;
  return {
    body: (body) => first.body(body),
    response: (head) => first.response(head) || true,
    chunk(chunk) {
      if (!listener.chunk(chunk)) {
        listener = next();
        listener.chunk(chunk);
      }
      return true;
    },
    closed: (how) => listener.closed(how),
  };
}
