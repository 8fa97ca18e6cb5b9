/**
 * One Cowork or Code task. Its events come on a subscription that outlasts each turn, and only the echo of a message
 * says which turn they belong to. Each subscription begins by replaying the last turn, end included.
 */
import type { AskReason } from '../../model/vocabulary';
import { dig, textAt } from '../shared/json';
import { COMPLETED, failed } from '../shared/outcome';
import type { AskOptions, Closure, Exchange, Outcome, Page, TurnHandle } from '../types';

/** Nothing marks the end of a replay. A run that is still open this long after it began is taken to be live. */
const REPLAY_MS = 3000;

interface Ask extends AskOptions {
  reason: AskReason;
}

export class Task {
  readonly #page: Page;
  readonly #threadId: string;
  #stream: Exchange | undefined;
  /** The turn that the stream's events belong to. It has no ids until a message is echoed. */
  #turn: TurnHandle;
  #isRunning = false;
  #asks: Ask[] = [];
  /** A message from this page whose run has not begun. It is queued if it was echoed during another run. */
  #sent: { turn: TurnHandle; isQueued: boolean } | undefined;
  #replay: { timer?: ReturnType<typeof setTimeout> } | undefined;

  constructor(page: Page, threadId: string) {
    this.#page = page;
    this.#threadId = threadId;
    this.#turn = page.turn(threadId);
  }

  get isLive(): boolean {
    return this.#stream !== undefined || this.#sent !== undefined;
  }

  /** The turn to report on. Undefined while the stream is still on one that a send has superseded. */
  get #current(): TurnHandle | undefined {
    if (!this.#sent) return this.#turn;
    return this.#sent.isQueued ? this.#sent.turn : undefined;
  }

  send(turn: TurnHandle): void {
    turn.send('thinking');
    this.#sent = { turn, isQueued: false };
  }

  accepted(turn: TurnHandle): void {
    if (this.#sent?.turn === turn) turn.handOff('task', 'thinking');
    else turn.release();
  }

  refused(turn: TurnHandle, outcome: Outcome): void {
    turn.end(outcome);
    if (this.#sent?.turn === turn) this.#sent = undefined;
  }

  /** With no id, every ask is answered. */
  answered(exchange: Exchange, askId: string | undefined): void {
    const turn = (this.#current ?? this.#turn).via(exchange);
    const isKnown = this.#asks.some(({ id }) => askId && id === askId);
    this.#asks = isKnown ? this.#asks.filter(({ id }) => id !== askId) : [];
    if (isKnown) turn.answer(askId);
    else turn.answer();
    turn.release();
  }

  subscribed(stream: Exchange): void {
    const wasWatched = this.#isRunning && !this.#replay;
    this.#stopReplay();
    this.#stream = stream;
    this.#replay = {};
    // The replay may start the run ahead of a queued message again, and then echoes that message again too.
    if (this.#sent) this.#sent.isQueued = false;
    if (wasWatched || this.#sent) (this.#sent?.turn ?? this.#turn).via(stream).busy();
  }

  unsubscribed(stream: Exchange, how: Closure): void {
    if (stream !== this.#stream) return;
    const turn = this.#sent?.turn ?? (this.#isRunning ? this.#turn : undefined);
    // The page drops a subscription when the user leaves the task, whose address may not say so.
    turn?.via(stream).broke(how === 'aborted' ? 'left' : how === 'failed' ? 'network' : 'closed');
    clearTimeout(this.#replay?.timer);
    this.#stream = undefined;
  }

  overflow(): void {
    (this.#sent?.turn ?? this.#turn).broke('over_limit');
    this.#stopReplay();
    this.#stream = undefined;
  }

  /** Returns whether the event is one that we know. */
  read(stream: Exchange, event: string, data: unknown): boolean {
    if (stream !== this.#stream) return true;
    const state = event === 'rl' ? dig(data, 'st') : undefined;
    if (event === 'u' || event === 'q') this.#onEcho(stream, textAt(data, event === 'u' ? 'id' : 'mid'));
    else if (state === 'started') this.#onStart(stream);
    else if (state === 'ok') this.#onEnd(stream, COMPLETED);
    else if (state === 'fail') this.#onEnd(stream, failed('provider'));
    // How a stopped run ends is not known.
    else if (state) this.#onEnd(stream, undefined);
    else if (event === 'dx' || event === 'th') this.#onOutput(stream);
    else if (event === 'ts' || event === 'tx' || event === 'tk') this.#onWork(stream);
    else if (event === 'ta') this.#onAsk(stream, { reason: 'permission', id: dig(data, 'aid'), tool: dig(data, 'tn') });
    else if (event === 'ask_user_question') this.#onAsk(stream, { reason: 'question', id: dig(data, 'invocationId') });
    else return false;
    if (this.#replay) this.#replay.timer ??= setTimeout(() => this.#goLive(stream), REPLAY_MS);
    return true;
  }

  #onEcho(stream: Exchange, messageId: string | undefined): void {
    if (!messageId || this.#turn.ids.includes(messageId)) return;
    if (this.#sent?.turn.ids.includes(messageId)) {
      if (this.#isRunning) this.#sent.isQueued = true;
      else this.#begin(stream);
    } else if (this.#replay || !this.#isRunning) {
      this.#turn = this.#page.turn(this.#threadId, messageId);
      this.#isRunning = true;
      this.#asks = [];
      this.#onWork(stream);
    }
  }

  #onStart(stream: Exchange): void {
    if (this.#sent && (this.#sent.isQueued || !this.#replay)) this.#begin(stream);
    this.#isRunning = true;
    if (!this.#replay) this.#current?.via(stream).busy('background');
  }

  /** The model writes nothing while it waits, so its output also shows an answer that was given elsewhere. */
  #onOutput(stream: Exchange): void {
    if (this.#replay) this.#isRunning = true;
    if (this.#asks.length > 0 && !this.#replay) this.#current?.via(stream).answer();
    this.#asks = [];
    this.#onWork(stream);
  }

  #onWork(stream: Exchange): void {
    if (this.#isRunning && !this.#replay && this.#asks.length === 0) this.#current?.via(stream).progress('background');
  }

  #onAsk(stream: Exchange, ask: Ask): void {
    this.#isRunning = true;
    if (!this.#asks.some(({ id }) => id === ask.id)) this.#asks.push(ask);
    if (!this.#replay) this.#current?.via(stream).ask(ask.reason, ask);
  }

  #onEnd(stream: Exchange, outcome: Outcome | undefined): void {
    const turn = this.#replay ? this.#current?.recordVia(stream) : this.#current?.via(stream);
    // A run that ends ahead of a queued message is not that message's result.
    if (this.#sent || !outcome) turn?.idle();
    else if (turn) {
      if (this.#replay) this.#reportAsks(turn);
      turn.end(outcome);
    }
    this.#turn = this.#page.turn(this.#threadId);
    this.#isRunning = false;
  }

  /** The run of the message that this page sent has begun. */
  #begin(stream: Exchange): void {
    this.#turn = this.#sent?.turn ?? this.#turn;
    this.#sent = undefined;
    this.#isRunning = true;
    this.#asks = [];
    this.#stopReplay();
    this.#turn.via(stream).handOff('task', 'background');
    this.#turn.via(stream).busy('background');
  }

  #goLive(stream: Exchange): void {
    this.#stopReplay();
    if (!this.#isRunning) return;
    // Some versions echo no message, so an open run with no id is that of the send.
    if (this.#sent && !this.#sent.isQueued && this.#turn.ids.length === 0) {
      this.#turn = this.#sent.turn;
      this.#sent = undefined;
    }
    const turn = this.#current?.via(stream);
    turn?.handOff('task', 'background');
    turn?.busy('background');
    if (turn) this.#reportAsks(turn);
  }

  #reportAsks(turn: TurnHandle): void {
    if (this.#asks.length === 0) turn.answer();
    for (const ask of this.#asks) turn.ask(ask.reason, ask);
  }

  #stopReplay(): void {
    clearTimeout(this.#replay?.timer);
    this.#replay = undefined;
  }
}
