/** Feeds the tap's events to the turns that follow them. */
import type { RequestListener, SocketListener } from '../tap/types';
import { CHANNEL, type Flow, type SOCKET } from './flow';
import type { SentTurn } from './sent-turn';
import { FrameTicks } from './ticks';

/** Read-aloud, pictures and code that the page loads are no reply. */
export const NOT_A_REPLY = /^(?:audio|video|image|font)\/|javascript|css|wasm/;
/** One piece of a response can give the page several events, and so several reads. */
const SAME_PIECE_MS = 2;

interface Followed {
  turn: SentTurn;
  flow: Flow;
}

/** The turns that take new traffic at this moment. */
type Turns = () => SentTurn[];

export function followRequest(all: Followed[]): RequestListener {
  const forEach = (step: (followed: Followed) => void): boolean => {
    const isFollowed = ({ turn, flow }: Followed): boolean => turn.follows(flow);
    for (const followed of all) if (isFollowed(followed)) step(followed);
    return all.some(isFollowed);
  };
  return {
    body(body) {
      forEach(({ turn, flow }) => {
        flow.takeRequest(body);
        turn.review();
      });
    },
    response: (head) =>
      forEach(({ turn, flow }) => {
        flow.head = head;
        if (NOT_A_REPLY.test(head.contentType)) turn.drop((other) => other === flow);
      }),
    chunk: (chunk) =>
      forEach(({ turn, flow }) => {
        flow.takeChunk(chunk);
        turn.received(flow);
      }),
    closed(how) {
      forEach(({ turn, flow }) => {
        flow.close(how);
        turn.closed(flow, how);
      });
    },
  };
}

/** A socket outlasts turns, and is a flow of each in which it carries more than its keep-alives. */
export function followSocket(turns: Turns, url: URL, kind: typeof SOCKET | typeof CHANNEL): Required<SocketListener> {
  const ticks = { sent: new FrameTicks(), received: new FrameTicks() };
  const flows = new WeakMap<SentTurn, Flow>();
  const forEach = (step: (followed: Followed) => void): void => {
    for (const turn of turns()) {
      const known = flows.get(turn);
      const flow = known && turn.follows(known) ? known : turn.follow(kind, url);
      flows.set(turn, flow);
      step({ turn, flow });
    }
  };
  return {
    wantsFrame: (direction, size) => !ticks[direction].isTick(size, turns().length > 0),
    sent: (data) =>
      forEach(({ turn, flow }) => {
        flow.takeRequest(data);
        turn.review();
      }),
    received: (data) =>
      forEach(({ turn, flow }) => {
        flow.takeFrame(data);
        turn.received(flow);
      }),
    closed(how) {
      for (const turn of turns()) {
        const flow = flows.get(turn);
        flow?.close(how);
        if (flow) turn.closed(flow, how);
      }
    },
  };
}

/** An EventSource that was open before the send. Each of its chunks is one event. */
export function followEventSource(turns: Turns, url: URL): RequestListener {
  const socket = followSocket(turns, url, CHANNEL);
  return {
    body() {},
    response: () => true,
    chunk(chunk) {
      const isWanted = socket.wantsFrame('received', chunk.length);
      if (isWanted) socket.received(String(chunk).replace(/^(?:event|id):.*\n|^data: /gm, ''));
      return true;
    },
    closed: socket.closed,
  };
}

/** An EventSource that outlasts the turn that opened it is a channel for the next. */
export function thenAsChannel(first: RequestListener, channel: RequestListener): RequestListener {
  let listener = first;
  return {
    body: (body) => first.body(body),
    response: (head) => first.response(head) || true,
    chunk(chunk) {
      if (listener === first && !first.chunk(chunk)) listener = channel;
      return listener === first || channel.chunk(chunk);
    },
    closed: (how) => listener.closed(how),
  };
}

/** A response that was open before the send, of which only the times of its pieces are known. */
export function followPulses(turns: Turns, url: URL): () => void {
  const socket = followSocket(turns, url, CHANNEL);
  let lastAt = 0;
  return () => {
    const isSamePiece = Date.now() - lastAt <= SAME_PIECE_MS;
    lastAt = Date.now();
    if (!isSamePiece && socket.wantsFrame('received', 0)) socket.received(new Uint8Array());
  };
}
