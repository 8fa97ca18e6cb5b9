import type { StandInAsk, StandInFailure, StandInTurn } from '../chat/turn';
import type { StandInResponse } from '../server';
import * as wire from './wire/rpc';

const LIMIT_LASTS_S = 2 * 60 * 60;

export interface Chat {
  id: string;
  title: string;
  turns: ClaudeTurn[];
  /** The open timelines. */
  streams: Set<StandInResponse>;
}

/** An ask pauses a turn, which goes on as the site's next turn once it is answered. */
export class ClaudeTurn implements StandInTurn {
  readonly threadId: string;
  /** When a limit that this turn meets resets, in Unix seconds. */
  readonly resetsAt = Math.floor(Date.now() / 1000) + LIMIT_LASTS_S;
  prompt: string;
  isCut = false;
  private reply = '';
  private stopReason?: wire.StopReason;
  private failure?: StandInFailure;
  private openAsk?: { id: string; kind: StandInAsk };

  constructor(
    private readonly chat: Chat,
    private readonly sent: { prompt: string; promptId: string; replyId: string },
  ) {
    this.threadId = chat.id;
    this.prompt = sent.prompt;
    this.write(wire.update(this.state));
  }

  get over() {
    return this.stopReason !== undefined || this.openAsk !== undefined || this.isCut;
  }

  get state() {
    const { stopReason, failure, openAsk } = this;
    const { prompt, promptId, replyId } = this.sent;
    const status = failure ? 'error' : stopReason ? 'idle' : openAsk ? 'waiting' : 'running';
    const resetsAt = failure === 'rate_limit' ? this.resetsAt : undefined;
    return {
      chat: wire.chat(status, replyId, { title: this.chat.title, errorClass: failure, resetsAt }),
      messages: [wire.prompt(promptId), wire.reply(replyId, stopReason, { parentId: promptId, errorClass: failure })],
      blocks: [wire.blocks.text(promptId, prompt), wire.blocks.text(replyId, this.reply)],
      asks: openAsk ? [wire.ask(openAsk.id, openAsk.kind, 'Shall I go on?')] : [],
    };
  }

  text(text: string) {
    if (!this.over) this.reply += text;
    this.write(wire.append(this.sent.replyId, text));
  }

  think() {
    this.write(wire.update({ blocks: [wire.blocks.thinking(this.sent.replyId)] }));
  }

  tool() {
    const id = crypto.randomUUID();
    for (const isRunning of [true, false]) this.write(wire.update({ blocks: [wire.blocks.tool(id, isRunning)] }));
  }

  keepAlive() {
    this.write(wire.heartbeat);
  }

  handOff() {
    for (const stream of this.chat.streams) stream.end(wire.trailer);
    this.chat.streams.clear();
  }

  ask(kind: StandInAsk) {
    this.end({ openAsk: { id: crypto.randomUUID(), kind } });
  }

  fail(failure: StandInFailure) {
    this.end({ stopReason: 'error', failure });
  }

  finish() {
    this.end({ stopReason: 'end_turn' });
  }

  cut() {
    if (this.over) return;
    this.isCut = true;
    this.handOff();
  }

  /** The user pressed Stop. */
  stop() {
    this.openAsk = undefined;
    this.end({ stopReason: 'user_canceled' });
  }

  /** The user answered the open ask. */
  resume(askId: string) {
    this.openAsk = undefined;
    // Or else a turn that answers by itself would ask again.
    this.prompt = 'Go on';
    this.write(wire.update({ ...this.state, asks: [wire.answered(askId)] }));
  }

  private end(outcome: object) {
    if (this.over) return;
    Object.assign(this, outcome);
    for (const stream of this.chat.streams) stream.write(wire.update(this.state));
  }

  private write(frame: Uint8Array) {
    if (!this.over) for (const stream of this.chat.streams) stream.write(frame);
  }
}
