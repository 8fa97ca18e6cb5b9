import { randomUUID } from 'node:crypto';
import type { WebSocket } from 'ws';
import type { StandInAsk, StandInFailure, StandInTurn } from '../chat/turn';
import type { StandInResponse } from '../server';
import { appendText, DONE, delta, endMessage, FINISHED, type Message, PING, TurnWire } from './wire';

export interface Conversation {
  id: string;
  title: string;
  messages: Message[];
  turn?: ChatGptTurn;
}

const EVENT_STREAM = { 'content-type': 'text/event-stream; charset=utf-8' };
const FAILURES = {
  rate_limit: { status: 429, code: 'usage_limit', detail: { code: 'model_cap_exceeded', clears_in: 1800 } },
  auth: { status: 401, code: 'token_expired', detail: { code: 'token_expired' } },
  provider: { status: 500, code: 'server_error', detail: 'Internal error' },
};

export class ChatGptTurn implements StandInTurn {
  readonly wire: TurnWire;
  over = false;
  /** Everything sent so far, which a resume or a subscription replays. */
  private readonly log: string[] = [];
  private readonly responses = new Set<StandInResponse>();
  private readonly subscribers = new Set<WebSocket>();
  private draft: Message | undefined;
  private titled = false;

  constructor(
    private readonly conversation: Conversation,
    readonly prompt: string,
    private readonly request: StandInResponse,
    private readonly broadcast: (frame: unknown) => void,
  ) {
    this.wire = new TurnWire(conversation.id, randomUUID());
  }

  get threadId() {
    return this.conversation.id;
  }

  text(text: string) {
    if (this.over) return;
    this.sendTitle();
    if (!this.draft) {
      const draft = this.wire.draft(this.nextName());
      this.add(draft);
      this.draft = draft;
    }
    const parts = this.draft.content.parts ?? [];
    this.emit(parts[0] ? delta({ v: text }) : appendText(text));
    parts[0] += text;
  }

  think() {
    this.add(this.wire.thought(this.nextName()));
  }

  tool() {
    this.sendTitle();
    this.add(...this.wire.toolStep(this.nextName(), 'A search and its results'));
  }

  keepAlive() {
    if (this.over) return;
    this.open();
    for (const response of this.responses) response.write(PING);
    this.publish(this.wire.onTopic('heartbeat'));
  }

  handOff() {
    if (this.over) return;
    this.open();
    for (const response of this.responses) response.write(this.wire.handOff());
    this.closeResponses();
  }

  ask(kind: StandInAsk) {
    this.sendTitle();
    this.add(kind === 'permission' ? this.wire.confirmation() : this.wire.question());
    this.end(this.wire.closing());
  }

  refuse(kind: StandInFailure) {
    const { status, detail } = FAILURES[kind];
    this.request.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ detail }));
    this.over = true;
  }

  fail(kind: StandInFailure) {
    this.end(this.wire.error(FAILURES[kind].code, 'The stand-in failed on purpose.') + DONE);
  }

  finish() {
    if (!this.draft) this.text('Done.');
    this.endAnswer({ type: 'stop' });
  }

  cut() {
    if (this.over) return;
    this.open();
    this.over = true;
    this.closeResponses();
    for (const socket of this.subscribers) socket.close();
  }

  /** The user's Stop. A request is cut off, while a topic ends as it does after a success. */
  stop() {
    this.closeResponses();
    this.endAnswer({ type: 'interrupted', reason: 'client_stopped' });
  }

  resume(response: StandInResponse) {
    this.open();
    this.stream(response);
  }

  subscribe(socket: WebSocket) {
    socket.send(JSON.stringify([this.wire.subscribed(this.log.map((events, index) => this.wire.item(index, events)))]));
    this.subscribers.add(socket);
  }

  private nextName() {
    return `message-${this.conversation.messages.length}`;
  }

  /** The page leaves its provisional address when the title comes. */
  private sendTitle() {
    if (!this.titled) this.emit(this.wire.event('title_generation', { title: this.conversation.title }));
    this.titled = true;
  }

  private add(...messages: Message[]) {
    if (this.over) return;
    this.emit(this.wire.add(...messages));
    this.conversation.messages.push(...messages);
    this.draft = undefined;
  }

  private endAnswer(finishDetails: object) {
    if (this.over) return;
    if (this.draft) {
      Object.assign(this.draft, { status: FINISHED, end_turn: true });
      this.draft.metadata.finish_details = finishDetails;
    }
    this.end((this.draft ? endMessage(finishDetails) : '') + this.wire.closing());
    this.broadcast(this.wire.turnComplete(this.conversation.messages.at(-1)?.id));
  }

  private end(events: string) {
    if (this.over) return;
    this.emit(events);
    this.over = true;
    this.closeResponses();
    this.publish(this.wire.onTopic('done'));
  }

  /** The response waits for the first step, which may be a refusal. */
  private open() {
    if (this.log.length > 0) return;
    this.log.push(this.wire.opening('stand-in-token') + this.wire.preamble());
    this.stream(this.request);
  }

  private stream(response: StandInResponse) {
    if (response.stream.destroyed) return;
    this.responses.add(response);
    response.once('close', () => this.responses.delete(response));
    response.writeHead(200, EVENT_STREAM).write(this.log.join(''));
  }

  private emit(events: string) {
    if (this.over) return;
    this.open();
    this.log.push(events);
    for (const response of this.responses) response.write(events);
    this.publish(this.wire.item(this.log.length - 1, events));
  }

  private publish(frame: unknown) {
    for (const socket of this.subscribers) socket.send(JSON.stringify([frame]));
  }

  private closeResponses() {
    for (const response of this.responses) response.end();
    this.responses.clear();
  }
}
