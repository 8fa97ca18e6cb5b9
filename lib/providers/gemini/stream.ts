/** A turn's own request. Its outcome is known only once it closes: an error or a job may follow a finished reply. */
import { parseJson } from '../../wire/json';
import { dig, listAt, textAt } from '../shared/json';
import { failed } from '../shared/outcome';
import { readSendResponse } from '../shared/send-response';
import type { Exchange, ResponseReader, TurnHandle } from '../types';
import { hasPhase, jobIdOf, outcomeOf, type ReplyStatus, sizesOf, statusOf } from './candidate';
import { failureIn } from './errors';
import { payloadOf, records, requestOf, slot, textSlot, threadIdOf } from './rpc';

const BOOKKEEPING_RECORDS: unknown[] = ['di', 'af.httprm', 'e'];
const ANSWERED: (ReplyStatus | undefined)[] = ['finished', 'plan', 'job', 'video'];
const TASK_STARTED = 4;

/** `videoTurns` gathers the turns that wait for a video, for whoever reads the history later. */
export function readGeneration(exchange: Exchange, videoTurns: Set<string>): ResponseReader {
  const request = parseJson(textAt(requestOf(exchange), 1));
  const threadId = threadIdOf(slot(request, 71, 0)) ?? threadIdOf(slot(request, 2, 0));
  const turn = exchange.turn(threadId, slot(request, 59));
  if (slot(request, 45) === 1) turn.describe({ temporary: true });
  turn.send();
  const reply = new Reply(exchange, turn, videoTurns);
  return readSendResponse(turn, {
    stream: () => records((record) => reply.read(record)),
    statuses: { 403: failed('auth') },
    closed: () => reply.close(),
  });
}

class Reply {
  readonly #exchange: Exchange;
  readonly #turn: TurnHandle;
  readonly #videoTurns: Set<string>;
  #turnId = '';
  #status: ReplyStatus | undefined;
  #sizes = { text: -1, thoughts: -1 };
  #isTask = false;
  #failed = false;

  constructor(exchange: Exchange, turn: TurnHandle, videoTurns: Set<string>) {
    this.#exchange = exchange;
    this.#turn = turn;
    this.#videoTurns = videoTurns;
  }

  read(record: unknown): void {
    const payload = payloadOf(record);
    if (Array.isArray(payload)) this.#readPayload(payload);
    const failure = failureIn(record, ANSWERED.includes(this.#status));
    if (failure) {
      this.#failed = true;
      this.#turn.fail(failure);
    } else if (!payload && !BOOKKEEPING_RECORDS.includes(dig(record, 0))) this.#exchange.unrecognised(record);
  }

  close(): void {
    if (this.#failed) return;
    const outcome = outcomeOf(this.#status, this.#turnId);
    const job = `job:${this.#turnId}`;
    if (this.#status === 'video') this.#turn.handOff(job, 'thinking');
    else if (this.#status === 'job' || (this.#isTask && !ANSWERED.includes(this.#status))) {
      this.#turn.handOff(job, 'background');
    } else if (outcome) this.#turn.end(outcome);
  }

  #readPayload(payload: unknown[]): void {
    this.#turnId = textSlot(payload, 1, 1) ?? this.#turnId;
    this.#turn.identify(threadIdOf(slot(payload, 1, 0)));
    this.#turn.alias(slot(payload, 1, 1));
    const title = textSlot(payload, 10, 0);
    if (title) this.#turn.describe({ title });
    const activity = slot(payload, 6);
    if (listAt(activity).length > 0) this.#readActivity(activity);
    const candidate = slot(payload, 4, 0);
    if (Array.isArray(candidate)) this.#readCandidate(candidate);
  }

  #readActivity(activity: unknown): void {
    if (slot(activity, 1, 0) === 'video_generation') {
      this.#videoTurns.add(this.#turnId);
      this.#status = 'video';
    }
    this.#isTask ||= slot(activity, 12, 4, 0) === TASK_STARTED;
    this.#turn.progress('thinking');
  }

  #readCandidate(candidate: unknown[]): void {
    this.#turn.alias(jobIdOf(candidate));
    const sizes = sizesOf(candidate);
    if (sizes.text > 0 && sizes.text !== this.#sizes.text) this.#turn.progress('streaming');
    else if (sizes.thoughts !== this.#sizes.thoughts) this.#turn.progress('thinking');
    this.#sizes = sizes;
    const status = statusOf(candidate, this.#videoTurns.has(this.#turnId));
    // A later frame without a phase must not undo a finished reply.
    if (hasPhase(candidate) || ANSWERED.includes(status) || !ANSWERED.includes(this.#status)) this.#status = status;
  }
}
