/** What the merged chat's timeline sends. */
import { gzipSync } from 'node:zlib';
import { encode, frame } from '../client/protobuf.js';

type Fields = Record<number, unknown>;

const STATUS = { idle: 1, running: 2, waiting: 3, completed: 4, error: 5, recovering: 6 };
const STATUS_KIND = { compaction: 3, upstreamRetry: 4 };
const STOP_REASON = { end_turn: 1, max_tokens: 2, tool_use: 3, refusal: 4, user_canceled: 10, error: 11 };
const ERROR_CLASS = { rate_limit: 1, provider: 2, auth: 3, too_large: 7 };
const ASK_KIND = { permission: 1, question: 2, connector: 8 };
const RESEARCH = { searching: 4, completed: 5, failed: 6 };

export type StopReason = keyof typeof STOP_REASON;
type ErrorClass = keyof typeof ERROR_CLASS;

export const event = (fields: Fields) => frame(0, encode({ 1: fields }));
export const heartbeat = event({ 6: {} });
export const append = (replyId: string, text: string) => event({ 2: { 1: `text-${replyId}`, 2: text } });
export const limitExceeded = (resetsAt: number) => event({ 4: { 1: 3, 2: { 1: resetsAt } } });
export const trailer = frame(2, Buffer.from('{"metadata":{"Stream-Close-Reason":["cadence"]}}'));

export const errors = {
  messageLimit: (text: string) => ({ 2: text, 7: { 2: {} } }),
  overloaded: (text: string) => ({ 2: text, 4: true, 6: {} }),
};
export const error = (fields: Fields) => event({ 3: fields });
export const rejection = (fields: Fields, messageId?: string) => event({ 5: { 3: { 1: fields, 2: messageId } } });

interface ChatDetails {
  title?: string;
  kind?: keyof typeof STATUS_KIND;
  errorClass?: ErrorClass;
  resetsAt?: number;
  retrying?: boolean;
  asksQuestion?: boolean;
  backgroundWork?: boolean;
}

export function chat(status: keyof typeof STATUS, replyId?: string, details: ChatDetails = {}): Fields {
  return {
    2: details.title,
    3: STATUS[status],
    22: details.kind && STATUS_KIND[details.kind],
    24: replyId,
    27: status === 'waiting' || undefined,
    28: details.asksQuestion ? 2 : undefined,
    35: details.errorClass && ERROR_CLASS[details.errorClass],
    50: details.backgroundWork,
    57: details.retrying,
    61: details.resetsAt && { 1: details.resetsAt },
  };
}

export const prompt = (id: string): Fields => ({ 1: id, 3: 1, 6: true });

export function reply(id: string, stopReason?: StopReason, more: { parentId?: string; errorClass?: ErrorClass } = {}) {
  return {
    1: id,
    3: 2,
    6: stopReason && true,
    7: stopReason && STOP_REASON[stopReason],
    11: more.parentId,
    16: more.errorClass && { 7: { 1: ERROR_CLASS[more.errorClass] } },
  };
}

export const blocks = {
  text: (messageId: string, text: string) => ({ 1: `text-${messageId}`, 9: text }),
  thinking: (replyId: string) => ({ 1: `thinking-${replyId}` }),
  tool: (id: string, isRunning: boolean) => ({ 1: id, 8: isRunning ? 1 : 2 }),
  research: (status: keyof typeof RESEARCH) => ({ 1: 'research', 13: { 9: { 1: RESEARCH[status] } } }),
};

export function ask(id: string, kind: keyof typeof ASK_KIND, text: string, holdsConversation = true): Fields {
  return { 1: id, 3: { 1: 1, 2: text, 10: ASK_KIND[kind], 19: holdsConversation } };
}

export const answered = (id: string): Fields => ({ 1: id, 3: { 1: 2 }, 8: 1 });

export interface Changes {
  chat?: Fields;
  messages?: Fields[];
  blocks?: Fields[];
  asks?: Fields[];
}

function gzipped(changes: Changes, isSnapshot?: true) {
  const fields = { 1: isSnapshot, 2: changes.chat, 3: changes.messages, 5: changes.blocks, 7: changes.asks };
  return frame(1, gzipSync(encode({ 1: { 1: fields } })));
}

export const update = (changes: Changes) => gzipped(changes);
export const snapshot = (changes: Changes) => gzipped(changes, true);
