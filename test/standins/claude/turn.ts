import type { StandInAsk, StandInFailure, StandInTurn } from '../chat/turn';
import type { StopReason } from './wire/rpc';

const LIMIT_LASTS_S = 2 * 60 * 60;

export interface Send {
  threadId: string;
  prompt: string;
  promptId: string;
  replyId: string;
}

/** What the server stores of a turn. */
export interface TurnRecord {
  promptId: string;
  replyId: string;
  sentText: string;
  reply: string;
  stopReason?: StopReason;
  failure?: StandInFailure;
  openAsk?: { id: string; kind: StandInAsk };
  isCut?: boolean;
  resetsAt?: number;
}

/** What a turn is on either transport. An approval pauses it, and it goes on as the site's next turn. */
export abstract class ClaudeTurn implements StandInTurn, TurnRecord {
  readonly threadId: string;
  readonly promptId: string;
  readonly replyId: string;
  readonly sentText: string;
  prompt: string;
  reply = '';
  stopReason?: StopReason;
  failure?: StandInFailure;
  openAsk: TurnRecord['openAsk'];
  isCut = false;
  /** When a limit that this turn meets resets, in Unix seconds. */
  readonly resetsAt = Math.floor(Date.now() / 1000) + LIMIT_LASTS_S;
  private calls = 0;

  constructor(send: Send) {
    this.threadId = send.threadId;
    this.sentText = send.prompt;
    this.prompt = send.prompt;
    this.promptId = send.promptId;
    this.replyId = send.replyId;
  }

  get over() {
    return this.stopReason !== undefined || this.openAsk !== undefined || this.isCut;
  }

  text(text: string) {
    if (this.over) return;
    this.reply += text;
    this.sendText(text);
  }

  think() {
    if (!this.over) this.sendThought();
  }

  tool() {
    if (!this.over) this.sendTool(this.nextCallId());
  }

  keepAlive() {
    if (!this.over) this.sendKeepAlive();
  }

  handOff() {
    if (!this.over) this.closeConnection();
  }

  ask(kind: StandInAsk) {
    if (this.over) return;
    this.openAsk = { id: this.nextCallId(), kind };
    this.sendAsk(this.openAsk.id, kind);
  }

  refuse(kind: StandInFailure) {
    if (this.end('error', kind)) this.sendRefusal(kind);
  }

  fail(kind: StandInFailure) {
    if (this.end('error', kind)) this.sendEnd();
  }

  finish() {
    if (this.end('end_turn')) this.sendEnd();
  }

  cut() {
    if (this.over) return;
    this.isCut = true;
    this.closeConnection();
  }

  /** The user pressed Stop. */
  stop() {
    this.openAsk = undefined;
    if (this.end('user_canceled')) this.sendEnd();
  }

  /** The user answered the open ask. */
  resume() {
    const askId = this.openAsk?.id;
    this.openAsk = undefined;
    // Or else a turn that answers by itself would ask again.
    this.prompt = 'Go on';
    if (askId) this.sendAnswer(askId);
  }

  protected abstract sendText(text: string): void;
  protected abstract sendThought(): void;
  protected abstract sendTool(callId: string): void;
  protected abstract sendKeepAlive(): void;
  protected abstract sendAsk(id: string, kind: StandInAsk): void;
  protected abstract sendAnswer(id: string): void;
  protected abstract sendRefusal(kind: StandInFailure): void;
  protected abstract sendEnd(): void;
  protected abstract closeConnection(): void;

  private end(stopReason: StopReason, failure?: StandInFailure) {
    if (this.over) return false;
    Object.assign(this, { stopReason, failure });
    return true;
  }

  private nextCallId() {
    return `toolu_${this.replyId}_${++this.calls}`;
  }
}
