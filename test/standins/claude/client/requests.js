/** What Claude's page sends. The stand-in's page and the fixtures both build their requests here. */
import { encode, frame } from './protobuf.js';

export const chatPath = (chatId, rest = '') => `/api/organizations/org-1/chat_conversations/${chatId}${rest}`;
export const rpcPath = (method) => `/claudeai-rpc/anthropic.bard.api.v1alpha.ConversationService/${method}`;

export function completionBody({ prompt, promptId, replyId, temporary = false }) {
  return {
    prompt,
    turn_message_uuids: { human_message_uuid: promptId, assistant_message_uuid: replyId },
    create_conversation_params: { name: '', is_temporary: temporary },
    tools: [{ name: 'ask_user_input_v0' }],
  };
}

export function approvalBody(callId, isApproved) {
  return { tool_use_id: callId, is_approved: isApproved, approval_key: 'key-1', approval_option: 'once' };
}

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
