/** What Claude's page sends. The stand-in's page and the fixtures both build their requests here. */
import { encode, frame } from './protobuf.js';

export const rpcPath = (method) => `/claudeai-rpc/anthropic.bard.api.v1alpha.ConversationService/${method}`;

export const subscription = (chatId) => frame(0, encode({ 1: chatId }));

const action = (chatId, fields) => encode({ 1: { 2: chatId }, ...fields });
const message = ({ prompt, promptId, replyId, temporary = false }) => ({
  1: promptId,
  2: replyId,
  3: prompt,
  10: temporary || undefined,
});

export const actions = {
  send: (chatId, turn) => action(chatId, { 2: message(turn) }),
  stop: (chatId) => action(chatId, { 3: {} }),
  answer: (chatId, askId) => action(chatId, { 4: { 1: askId } }),
  warmUp: (chatId, turn) => action(chatId, { 15: { 1: message(turn) } }),
};
