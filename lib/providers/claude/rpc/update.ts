/** Reads a timeline update into plain values, with no text but the title. Field numbers are as of 2026-10. */
import type { AskReason } from '../../../model/vocabulary';
import type { Message } from '../../../wire/protobuf';
import { lookUp } from '../../shared/json';
import { failed, STOPPED } from '../../shared/outcome';
import type { Outcome, ThreadDetails } from '../../types';
import { outcomeOfClass, outcomeOfStop } from './stop-reasons';

const UPDATE = { snapshot: 1, conversation: 2, messages: 3, groups: 4, blocks: 5, asks: 7, deletedAsks: 14, acks: 20 };
const CHAT = { title: 2, status: 3, temporary: 12, statusKind: 22, replyId: 24, needsInput: 27, inputKind: 28 };
const CHAT_END = { settledAt: 31, errorClass: 35, backgroundWork: 50, retrying: 57, limitResetsAt: 61 };
const MESSAGE = { id: 1, role: 3, complete: 6, stopReason: 7, parentId: 11, stopDetails: 16 };
const BLOCK = { id: 1, groupId: 2, state: 8, text: 9, display: 13 };
const ASK = { id: 1, request: 3, response: 4, outcome: 8 };
const REQUEST = { status: 1, kind: 10, holdsConversation: 19 };

const ASSISTANT = 2;
const BLOCK_RUNNING = 1;
const REQUEST_PENDING = 1;
const INPUT_IS_QUESTION = 2;
const KIND = { compaction: 3, upstreamRetry: 4, backgroundWork: 8 };

export type Status = 'idle' | 'running' | 'waiting' | 'completed' | 'error';
const STATUSES: Record<number, Status> = {
  1: 'idle',
  2: 'running',
  3: 'waiting',
  4: 'completed',
  5: 'error',
  6: 'running', // recovering
};

const ASK_KINDS: Record<number, AskReason> = {
  1: 'permission',
  2: 'question',
  3: 'question',
  // Step-ups, and the sign-ins of connectors.
  4: 'sign_in',
  5: 'sign_in',
  6: 'sign_in',
  7: 'sign_in',
  8: 'sign_in',
};

const ACTIVE_RESEARCH = [1, 2, 3, 4, 8];
const RESEARCH_ENDS: Record<number, Outcome> = { 6: failed('execution'), 7: STOPPED, 9: failed('execution') };

/** An update may omit any field. That means unknown, not false. */
export interface Chat {
  details: ThreadDetails;
  status: Status | undefined;
  /** The reply that the status is about. */
  replyId: string | undefined;
  compacting: boolean;
  /** Compacting, retrying or setting a workspace up, all of which can be silent for long. */
  preparing: boolean;
  retrying: boolean;
  backgroundWork: boolean | undefined;
  /** Null when the chat is known to need nothing. */
  needs: AskReason | null | undefined;
  error: Outcome | undefined;
  limitResetsAt: number | undefined;
  settledAt: number | undefined;
}

export interface Reply {
  id: string | undefined;
  parentId: string | undefined;
  complete: boolean;
  hasStopReason: boolean;
  outcome: Outcome | undefined;
}

export interface Block {
  id: string | undefined;
  /** Known only when the block's group is in the same update. */
  messageId: string | undefined;
  isText: boolean;
  running: boolean;
  research: { active: boolean; stopOrFailure: Outcome | undefined } | undefined;
}

/** `reason` is null once the ask is closed, or if it does not hold the chat up. */
export type Ask = { id: string; reason: AskReason | null };

export interface Update {
  isSnapshot: boolean;
  chat: Chat;
  replies: Reply[];
  blocks: Block[];
  asks: Ask[];
  acks: Message[];
}

export function readUpdate(update: Message): Update {
  const owners = new Map(update.messages(UPDATE.groups).map((group) => [group.text(1), group.text(2)]));
  const replies = update.messages(UPDATE.messages).filter((message) => message.number(MESSAGE.role) === ASSISTANT);
  const deletedAsks = update.texts(UPDATE.deletedAsks).map((id) => ({ id, reason: null }));
  return {
    isSnapshot: Boolean(update.number(UPDATE.snapshot)),
    chat: readChat(update.message(UPDATE.conversation)),
    replies: replies.map(readReply),
    blocks: update.messages(UPDATE.blocks).map((block) => readBlock(block, owners.get(block.text(BLOCK.groupId)))),
    asks: [...update.messages(UPDATE.asks).flatMap(readAsk), ...deletedAsks],
    acks: update.messages(UPDATE.acks),
  };
}

export function isActive(status: Status | undefined): boolean {
  return status === 'running' || status === 'waiting';
}

export function timeOf(timestamp: Message | undefined): number | undefined {
  const seconds = timestamp?.number(1);
  return seconds ? seconds * 1000 : undefined;
}

function readChat(chat: Message | undefined): Chat {
  const stated = lookUp(STATUSES, chat?.number(CHAT.status));
  const status = stated === 'error' && chat?.number(CHAT_END.retrying) ? 'running' : stated;
  const kind = chat?.number(CHAT.statusKind);
  const backgroundWork = kind === KIND.backgroundWork || Boolean(chat?.number(CHAT_END.backgroundWork));
  return {
    details: { title: chat?.text(CHAT.title) || undefined, temporary: chat?.number(CHAT.temporary) ? true : undefined },
    status,
    replyId: chat?.text(CHAT.replyId) || undefined,
    compacting: kind === KIND.compaction,
    preparing: status === 'running' && Boolean(kind),
    retrying: kind === KIND.upstreamRetry || Boolean(chat?.number(CHAT_END.retrying)),
    backgroundWork: status || chat?.has(CHAT_END.backgroundWork) ? backgroundWork : undefined,
    needs: needsOf(chat, status),
    error: status === 'error' ? outcomeOfClass(chat?.number(CHAT_END.errorClass)) : undefined,
    limitResetsAt: timeOf(chat?.message(CHAT_END.limitResetsAt)),
    settledAt: timeOf(chat?.message(CHAT_END.settledAt)),
  };
}

function needsOf(chat: Message | undefined, status: Status | undefined): Chat['needs'] {
  if (status === 'waiting' || chat?.number(CHAT.needsInput)) {
    return chat?.number(CHAT.inputKind) === INPUT_IS_QUESTION ? 'question' : 'permission';
  }
  return status || chat?.has(CHAT.needsInput) ? null : undefined;
}

function readReply(message: Message): Reply {
  const stopReason = message.number(MESSAGE.stopReason);
  const complete = Boolean(message.number(MESSAGE.complete));
  const errorClass = message.message(MESSAGE.stopDetails)?.message(7)?.number(1);
  return {
    id: message.text(MESSAGE.id),
    parentId: message.text(MESSAGE.parentId),
    complete,
    hasStopReason: Boolean(stopReason),
    outcome: complete ? outcomeOfStop(stopReason, errorClass) : undefined,
  };
}

function readBlock(block: Message, messageId: string | undefined): Block {
  const research = block.message(BLOCK.display)?.message(9)?.number(1);
  return {
    id: block.text(BLOCK.id),
    messageId,
    isText: block.has(BLOCK.text) && !block.has(BLOCK.state),
    running: block.number(BLOCK.state) === BLOCK_RUNNING,
    research: research
      ? { active: ACTIVE_RESEARCH.includes(research), stopOrFailure: lookUp(RESEARCH_ENDS, research) }
      : undefined,
  };
}

function readAsk(ask: Message): Ask[] {
  const id = ask.text(ASK.id);
  if (!id) return [];
  const request = ask.message(ASK.request);
  const isPending = (request?.number(REQUEST.status) || REQUEST_PENDING) === REQUEST_PENDING;
  const isOpen = isPending && !ask.has(ASK.response) && !ask.number(ASK.outcome);
  return [{ id, reason: isOpen && request ? reasonOf(request) : null }];
}

function reasonOf(request: Message): AskReason | null {
  const holds = request.number(REQUEST.holdsConversation);
  const kind = request.number(REQUEST.kind);
  const reason = lookUp(ASK_KINDS, kind);
  if (reason === 'permission' || reason === 'question') return reason;
  // Other kinds include hints and surveys, which the chat goes on without.
  if (holds === 0) return null;
  return reason ?? (holds || !kind ? 'question' : null);
}
