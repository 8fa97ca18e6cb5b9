import { frames } from '../../wire/frames';
import { parseJson } from '../../wire/json';
import type { Sink } from '../../wire/sink';
import { toText } from '../../wire/text';
import { dig, isObject, numberAt, textAt } from '../shared/json';
import { failed } from '../shared/outcome';
import type { Activity, Connection, Failure, TurnHandle } from '../types';
import { failureInBlock, failureOf } from './errors';
import { reportStatus } from './status';

const END_OF_STREAM = 2;
const ACTIVITY_BY_BLOCK: [string, Activity][] = [
  ['text', 'streaming'],
  ['think', 'reasoning'],
  ['tool', 'using_tools'],
  ['stage', 'thinking'],
  ['multiStage', 'thinking'],
];
/** `done` is sent after failures too, so it does not mean success. */
const BOOKKEEPING = ['heartbeat', 'notification', 'done'];

interface Start {
  /** The reply's id, where the request names it. */
  replyId?: string;
  /** The stream may begin after the frame that introduces the reply. */
  midway: boolean;
  /** An early error then means that the resume failed, not the reply. */
  resumed?: boolean;
}

export function readStream(connection: Connection, turn: TurnHandle, start: Start): Sink {
  const reply = new Reply(turn, start);
  return frames(({ flags, payload }) => {
    const frame = parseJson(toText(payload));
    if (dig(frame, 'error')) reply.onError(dig(frame, 'error'));
    else if (dig(frame, 'chat')) onChat(turn, frame);
    else if (dig(frame, 'message')) reply.onMessage(dig(frame, 'message'));
    else if (reply.onBlock(dig(frame, 'block'), numberAt(frame, 'eventOffset'))) return;
    else if (!(flags & END_OF_STREAM) && !BOOKKEEPING.some((key) => dig(frame, key))) connection.unrecognised(frame);
  });
}

function onChat(turn: TurnHandle, frame: unknown): void {
  turn.identify(dig(frame, 'chat', 'id'));
  // The name in the first frame is a placeholder.
  if (textAt(frame, 'mask')?.includes('chat.name')) turn.describe({ title: textAt(frame, 'chat', 'name') });
}

/** The assistant's message among the stream's: the system's and the user's are complete before it starts. */
class Reply {
  readonly #turn: TurnHandle;
  readonly #start: Start;
  #id: string | undefined;
  #begun = false;
  #failed = false;
  #askingBlock: string | undefined;

  constructor(turn: TurnHandle, start: Start) {
    this.#turn = turn;
    this.#start = start;
    this.#id = start.replyId;
  }

  onError(error: unknown): void {
    if (this.#begun || !this.#start.resumed) this.#fail(failureOf(error) ?? failed('provider'));
  }

  onMessage(message: unknown): void {
    const id = textAt(message, 'id');
    const role = dig(message, 'role');
    const status = dig(message, 'status');
    const endsUnnamedWork = this.#start.midway && this.#begun && !this.#id && !role && status;
    if (id && (role === 'assistant' || endsUnnamedWork)) this.#adopt(id);
    if (id && id === this.#id && !this.#failed) reportStatus(this.#turn, status);
  }

  /** Returns whether this is a block of a kind that we know. */
  onBlock(block: unknown, offset: number | undefined): boolean {
    const failure = failureInBlock(block);
    const activity = ACTIVITY_BY_BLOCK.find(([kind]) => isObject(dig(block, kind)))?.[1];
    if (failure) this.#fail(failure);
    else if (dig(block, 'tool', 'name') === 'ask_user') this.#ask(textAt(block, 'id') ?? 'ask_user');
    else if (activity) this.#onWork(block, activity, offset);
    else return false;
    return true;
  }

  #adopt(id: string): void {
    this.#id = id;
    this.#begun = true;
    this.#turn.alias(id);
    this.#turn.busy();
  }

  #ask(blockId: string): void {
    this.#askingBlock = blockId;
    this.#turn.ask('question', { id: blockId, closesOnWork: true });
  }

  #onWork(block: unknown, activity: Activity, offset: number | undefined): void {
    if (this.#askingBlock && !resumesWork(block, this.#askingBlock)) return;
    this.#askingBlock = undefined;
    this.#begun = true;
    this.#turn.progress(activity, offset);
  }

  /** The first failure names the cause; the status that follows it does not. */
  #fail(failure: Failure): void {
    if (!this.#failed) this.#turn.end(failure);
    this.#failed = true;
  }
}

/** The question's own arguments, stage marks and late summaries still arrive while it waits. */
function resumesWork(block: unknown, askingBlock: string): boolean {
  if (dig(block, 'id') === askingBlock) return false;
  return Boolean(dig(block, 'text', 'content') || dig(block, 'think', 'content') || dig(block, 'tool', 'name'));
}
