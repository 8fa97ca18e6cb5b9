/**
 * Claude Design. The page runs the agent's loop itself: each `Chat` call is one step, `RenewTurn` repeats while the loop
 * lasts, and `ReleaseTurn` comes once at its end, however it ended. No message is decoded.
 */
import { type Frame, frames } from '../../wire/frames';
import { parseJson } from '../../wire/json';
import type { Sink } from '../../wire/sink';
import { toText } from '../../wire/text';
import { isSuccess, reasonForStatus } from '../shared/http';
import { dig, lookUp } from '../shared/json';
import { COMPLETED, failed } from '../shared/outcome';
import { readSendResponse } from '../shared/send-response';
import type { Closure, Exchange, Failure, Page, ResponseReader, Route, TurnHandle } from '../types';
import { RETRY_GRACE_MS } from './outcomes';
import { designProjectAt } from './site';

const SERVICE = '^/design/anthropic\\.omelette\\.api\\.\\w+\\.OmeletteService';
const END_OF_STREAM = 0x02;
/** The turn is renewed every 10 s, but a hidden tab may run its timers only once a minute. */
const RENEWAL_TIMEOUT_MS = 65_000;
const CONNECT_CODES: Record<string, Failure> = {
  resource_exhausted: failed('rate_limit'),
  unauthenticated: failed('auth'),
};

interface Loop {
  turn: TurnHandle;
  openSteps: number;
  /** How the latest step went wrong. `cut`: the page dropped it before its end, as a Stop would. */
  fault?: Failure | 'cut';
  /** When a failure that no step has followed becomes final. */
  retryBy?: number;
  isReleased?: boolean;
  timer?: ReturnType<typeof setTimeout>;
}

export function designRoutes(page: Page): Route[] {
  const design = new Design(page);
  const route = (name: string, read: Route['read']): Route => ({
    method: 'POST',
    path: new RegExp(`${SERVICE}/${name}$`),
    read,
  });
  return [
    route('Chat', (exchange) => design.readStep(exchange)),
    route('RenewTurn', (exchange) => design.readRenewal(exchange)),
    route('ReleaseTurn', (exchange) => design.readRelease(exchange)),
  ];
}

class Design {
  readonly #page: Page;
  /** Only the address names the project, so a page follows one loop at a time. */
  #loop: Loop | undefined;

  constructor(page: Page) {
    this.#page = page;
  }

  readStep(exchange: Exchange): ResponseReader {
    const loop = this.#loopFor(exchange);
    const turn = loop.turn.via(exchange);
    let hasEnded = false;
    const readFrame = ({ flags, payload }: Frame): void => {
      if (!(flags & END_OF_STREAM)) return;
      hasEnded = true;
      const error = dig(parseJson(toText(payload)), 'error');
      if (error) this.#fail(loop, turn, lookUp(CONNECT_CODES, dig(error, 'code')) ?? failed('provider'));
    };
    loop.openSteps++;
    loop.fault = loop.retryBy = undefined;
    clearTimeout(loop.timer);
    turn.progress('thinking');
    return readSendResponse(
      { end: (outcome) => outcome.kind === 'failed' && this.#fail(loop, turn, outcome) },
      {
        stream: ({ contentType }) =>
          withProgress(turn, contentType.includes('connect+') ? frames(readFrame) : undefined),
        closed: (how) => this.#stepClosed(loop, turn, hasEnded ? 'ended' : how),
      },
    );
  }

  readRenewal(exchange: Exchange): ResponseReader | undefined {
    const loop = this.#loop;
    if (!loop) return undefined;
    const turn = loop.turn.via(exchange);
    this.#expectRenewal(loop, turn);
    return {
      response: (head): undefined => {
        if (loop !== this.#loop || loop.fault) return;
        if (isSuccess(head)) {
          if (!hasFailed(loop)) loop.retryBy = undefined;
          turn.busy();
        } else this.#failUnlessRetried(loop, turn, failed(reasonForStatus(head.status)));
        turn.release();
      },
    };
  }

  readRelease(exchange: Exchange): undefined {
    const loop = this.#loop;
    if (!loop) return;
    this.#loop = undefined;
    loop.isReleased = true;
    clearTimeout(loop.timer);
    const turn = loop.turn.via(exchange);
    if (loop.openSteps === 0) reportEnd(loop, turn);
    else turn.idle();
  }

  #loopFor(exchange: Exchange): Loop {
    const projectId = designProjectAt(this.#page.url());
    const known = this.#loop;
    if (known && !hasFailed(known) && (!projectId || (known.turn.threadId ?? projectId) === projectId)) return known;
    if (known) {
      clearTimeout(known.timer);
      known.turn.broke('left');
    }
    const turn = projectId ? exchange.turn(projectId) : exchange.newChat();
    turn.send('thinking');
    if (projectId) turn.describe({ path: `/design/p/${projectId}` });
    this.#loop = { turn, openSteps: 0 };
    return this.#loop;
  }

  #stepClosed(loop: Loop, turn: TurnHandle, how: Closure): void {
    loop.openSteps--;
    turn.release();
    if (how === 'failed' && !loop.fault) this.#fail(loop, turn, failed('network'));
    if (how === 'aborted') loop.fault ??= 'cut';
    if (loop.openSteps > 0) return;
    if (loop.isReleased) reportEnd(loop, turn);
    else if (loop === this.#loop) this.#expectRenewal(loop, turn);
  }

  /** The page may try the step again, unless the failure is one that a retry cannot fix. */
  #fail(loop: Loop, turn: TurnHandle, failure: Failure): void {
    const isFinal = failure.reason === 'auth' || failure.reason === 'rate_limit';
    loop.fault = failure;
    if (isFinal) {
      loop.retryBy = Date.now();
      turn.end(failure);
    } else this.#failUnlessRetried(loop, turn, failure);
  }

  #failUnlessRetried(loop: Loop, turn: TurnHandle, failure: Failure): void {
    loop.retryBy ??= Date.now() + RETRY_GRACE_MS;
    turn.end({ ...failure, graceMs: RETRY_GRACE_MS });
  }

  /** A loop that dies sends no `ReleaseTurn`. */
  #expectRenewal(loop: Loop, turn: TurnHandle): void {
    clearTimeout(loop.timer);
    if (loop.openSteps > 0) return;
    loop.timer = setTimeout(() => {
      turn.broke(designProjectAt(this.#page.url()) === turn.threadId ? 'closed' : 'left');
    }, RENEWAL_TIMEOUT_MS);
  }
}

function hasFailed({ retryBy }: Loop): boolean {
  return retryBy !== undefined && Date.now() >= retryBy;
}

function reportEnd({ fault }: Loop, turn: TurnHandle): void {
  if (fault === 'cut') turn.idle();
  else turn.end(fault ?? COMPLETED);
}

function withProgress(turn: TurnHandle, body: Sink | undefined): Sink {
  return {
    push(chunk) {
      turn.progress('thinking');
      body?.push(chunk);
    },
    end: () => body?.end(),
  };
}
