import type { StandInFailure } from '../chat/turn';
import type { StandInResponse } from '../server';
import { ClaudeTurn, type Send, type TurnRecord } from './turn';
import * as wire from './wire/rpc';
import { STATUS_OF } from './wire/sse';

/** The open subscriptions of one chat. */
export class Timeline {
  private readonly streams = new Set<StandInResponse>();

  subscribe(response: StandInResponse, title: string, turns: TurnRecord[]) {
    const last = turns.at(-1);
    if (last?.isCut) return void response.writeHead(503).end();
    this.streams.add(response.writeHead(200, { 'content-type': 'application/connect+proto' }));
    response.once('close', () => this.streams.delete(response));
    const states = turns.map((turn) => stateOf(turn, title));
    const snapshot = {
      ...(states.at(-1) ?? { chat: wire.chat('idle') }),
      messages: states.flatMap((state) => state.messages),
      blocks: turns.flatMap((turn) => [
        wire.blocks.text(turn.promptId, turn.sentText),
        wire.blocks.text(turn.replyId, turn.reply),
      ]),
    };
    response.write(wire.snapshot(snapshot));
  }

  write(frame: Uint8Array) {
    for (const stream of this.streams) stream.write(frame);
  }

  close() {
    for (const stream of this.streams) stream.end(wire.trailer);
    this.streams.clear();
  }
}

function stateOf({ promptId, replyId, stopReason, failure, openAsk, resetsAt }: TurnRecord, title: string) {
  const status = failure ? 'error' : stopReason ? 'idle' : openAsk ? 'waiting' : 'running';
  const failed = failure && { errorClass: failure, resetsAt: failure === 'rate_limit' ? resetsAt : undefined };
  return {
    chat: wire.chat(status, replyId, { title, ...failed }),
    messages: [wire.prompt(promptId), wire.reply(replyId, stopReason, { parentId: promptId, errorClass: failure })],
    asks: openAsk ? [wire.ask(openAsk.id, openAsk.kind, 'Shall I go on?')] : [],
  };
}

/** A turn of the merged chat. Its send is answered at the first step, so that this can still be a refusal. */
export class RpcTurn extends ClaudeTurn {
  constructor(
    send: Send,
    private readonly response: StandInResponse,
    private readonly chat: { title: string; timeline: Timeline },
  ) {
    super(send);
  }

  protected sendText(text: string) {
    this.write(wire.append(this.replyId, text));
  }

  protected sendThought() {
    this.write(wire.update({ blocks: [wire.blocks.thinking(this.replyId)] }));
  }

  protected sendTool(callId: string) {
    for (const isRunning of [true, false]) this.write(wire.update({ blocks: [wire.blocks.tool(callId, isRunning)] }));
  }

  protected sendKeepAlive() {
    this.write(wire.heartbeat);
  }

  protected sendAsk() {
    this.write(wire.update(this.state));
  }

  protected sendAnswer(id: string) {
    this.write(wire.update({ ...this.state, asks: [wire.answered(id)] }));
  }

  protected sendRefusal(kind: StandInFailure) {
    this.response.writeHead(kind === 'auth' ? 401 : STATUS_OF[kind]).end();
  }

  protected sendEnd() {
    this.write(wire.update(this.state));
  }

  protected closeConnection() {
    this.write(wire.heartbeat);
    this.chat.timeline.close();
  }

  private get state() {
    return stateOf(this, this.chat.title);
  }

  private write(frame: Uint8Array) {
    if (!this.response.writableEnded) {
      this.response.writeHead(200, { 'content-type': 'application/proto' }).end();
      const started = { chat: wire.chat('running', this.replyId, { title: this.chat.title }) };
      this.chat.timeline.write(wire.update({ ...started, messages: [wire.reply(this.replyId)] }));
    }
    this.chat.timeline.write(frame);
  }
}
