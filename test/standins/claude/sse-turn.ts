import { EventEmitter, once } from 'node:events';
import type { StandInAsk, StandInFailure } from '../chat/turn';
import type { StandInResponse } from '../server';
import { ClaudeTurn, type Send } from './turn';
import * as wire from './wire/sse';

export function sendJson(response: StandInResponse, body: object, status = 200) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

/** A turn of the classic chat. It goes on if its request is lost, and the page then waits on its status. */
export class SseTurn extends ClaudeTurn {
  private readonly changes = new EventEmitter();
  private isInText = false;

  constructor(
    send: Send,
    private readonly response: StandInResponse,
  ) {
    super(send);
  }

  async untilOver() {
    while (!this.over) await once(this.changes, 'change');
  }

  protected sendText(text: string) {
    this.write((this.isInText ? '' : wire.blockStart(wire.blocks.text)) + wire.textDelta(text));
    this.isInText = true;
  }

  protected sendThought() {
    this.sendBlocks(wire.blocks.thinking);
  }

  protected sendTool(callId: string) {
    this.sendBlocks(wire.blocks.approvedTool(callId), wire.blocks.result(callId, 'Done'));
  }

  protected sendKeepAlive() {
    this.write(wire.ping);
  }

  protected sendAsk(id: string, kind: StandInAsk) {
    this.sendBlocks(askBlock({ id, kind }));
    if (kind === 'permission') return;
    this.stopReason = 'end_turn';
    this.sendEnd();
  }

  protected sendAnswer(id: string) {
    this.sendBlocks(wire.blocks.result(id, 'Done'));
  }

  protected sendRefusal(kind: StandInFailure) {
    sendJson(this.response, wire.errorBody(kind, 'Refused', this.resetsAt), wire.STATUS_OF[kind]);
  }

  protected sendEnd() {
    if (this.failure === 'rate_limit') this.write(wire.cutByQuota(this.resetsAt));
    else if (this.failure) this.write(wire.event('error', wire.errorBody(this.failure, 'Failed')));
    else if (this.stopReason === 'end_turn') this.write(this.leaveText() + wire.ending());
    this.closeConnection();
  }

  protected closeConnection() {
    this.write(wire.ping);
    this.response.end();
  }

  private sendBlocks(...blocks: object[]) {
    this.write(this.leaveText() + blocks.map(wire.block).join(''));
  }

  private leaveText() {
    const stop = this.isInText ? wire.blockStop : '';
    this.isInText = false;
    return stop;
  }

  private write(events: string) {
    const { response } = this;
    this.changes.emit('change');
    if (response.writableEnded || response.stream.destroyed) return;
    if (!response.headersSent) {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write(wire.messageStart(this.replyId));
    }
    response.write(events);
  }
}

export function askBlock({ id, kind }: { id: string; kind: StandInAsk }) {
  return kind === 'permission' ? wire.blocks.approval(id) : wire.blocks.question(id, 'Shall I go on?');
}
