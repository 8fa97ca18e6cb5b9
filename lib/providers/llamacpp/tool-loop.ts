/**
 * The page runs the tool loop itself, and between two model calls no request is open. Its cards exist only in the DOM,
 * and only while their chat is shown. But a built-in tool that is allowed is called at once, and the model straight
 * after the last tool, so a pause at either point is a card, drawn or not.
 */
import type { AskReason } from '../../model/vocabulary';
import { BoundedSet, MAX_LIVE_TURNS } from '../shared/bounded';
import { readRecord } from '../shared/http';
import { listAt, textAt } from '../shared/json';
import type { Exchange, ResponseReader, TurnHandle } from '../types';

/** Longer than the page's own pause, which a hidden tab stretches to a second. */
const PAUSE_MS = 3000;
const MAX_TOOLS = 1000;

export interface ToolCall {
  id: string | undefined;
  name: string | undefined;
}

/** A turn between the model's call for tools and its next request. */
interface Loop {
  turn: TurnHandle;
  calls: ToolCall[];
  /** How many of the calls have been run or refused. */
  done: number;
  timer?: ReturnType<typeof setTimeout>;
}

export class ToolLoops {
  readonly #builtIn = new BoundedSet<string | undefined>(MAX_TOOLS);
  #loops: Loop[] = [];
  #steps = 0;
  readonly #shownThread: () => string | null;

  constructor(shownThread: () => string | null) {
    this.#shownThread = shownThread;
  }

  readToolList(): ResponseReader {
    return readRecord((tools) => {
      for (const name of listAt(tools).map((tool) => textAt(tool, 'tool'))) if (name) this.#builtIn.add(name);
    });
  }

  begin(turn: TurnHandle, calls: ToolCall[]): void {
    const loop: Loop = { turn, calls, done: 0 };
    const [oldest] = this.#loops;
    if (oldest && this.#loops.length >= MAX_LIVE_TURNS) {
      this.#drop(oldest);
      oldest.turn.broke('over_limit');
    }
    this.#loops.push(loop);
    turn.handOff(this.#nextStep(), 'thinking');
    this.#awaitNext(loop);
  }

  /** Ends the loop that a tool's result belongs to, whichever chat is shown by now. */
  resume(callId: string | undefined): TurnHandle | undefined {
    const loop = this.#find(({ calls }) => calls.length === 0 || calls.some(({ id }) => id === callId));
    if (loop) this.#drop(loop);
    return loop?.turn;
  }

  /** A new prompt ends whatever its chat was waiting for. */
  abandon(threadId: string | null): void {
    for (const loop of this.#loops) if (loop.turn.threadId === threadId) this.#drop(loop);
  }

  /** A loop dies with its page, and nothing is left to answer. */
  withdrawCards(): void {
    for (const { turn } of this.#loops) {
      turn.answer();
      turn.broke('left');
    }
  }

  readToolCall(exchange: Exchange): ResponseReader | undefined {
    const name = textAt(exchange.body.json(), 'tool');
    const indexIn = ({ calls, done }: Loop): number => calls.findIndex((call, at) => at >= done && call.name === name);
    const loop = this.#find((candidate) => indexIn(candidate) >= 0);
    if (!loop) return undefined;
    clearTimeout(loop.timer);
    loop.done = indexIn(loop) + 1;
    loop.turn.handOff(this.#nextStep(), 'thinking');
    return {
      // The tool runs until its result has arrived, which is of no interest itself.
      response: () => ({ push() {}, end() {} }),
      closed: (how) => {
        // A tool's failure is passed to the model as its result, so only an abort ends the turn.
        if (how === 'aborted') loop.turn.stop();
        else if (this.#loops.includes(loop)) this.#awaitNext(loop);
      },
    };
  }

  #awaitNext(loop: Loop): void {
    const call = loop.calls[loop.done];
    const pauseMeansCard = call ? this.#builtIn.has(call.name) : loop.done > 0;
    if (!pauseMeansCard) return;
    const reason: AskReason = call ? 'permission' : 'continue';
    const id = this.#nextStep();
    loop.timer = setTimeout(() => loop.turn.ask(reason, { id, tool: call?.name, closesOnWork: true }), PAUSE_MS);
  }

  #find(matches: (loop: Loop) => boolean): Loop | undefined {
    const candidates = this.#loops.filter(matches);
    return candidates.find(({ turn }) => turn.threadId === this.#shownThread()) ?? candidates.at(-1);
  }

  #drop(loop: Loop): void {
    clearTimeout(loop.timer);
    this.#loops = this.#loops.filter((other) => other !== loop);
  }

  #nextStep(): string {
    return `step-${this.#steps++}`;
  }
}
