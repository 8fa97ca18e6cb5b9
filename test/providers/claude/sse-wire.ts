/** The classic chat's requests and events. */

export const chatPath = (chatId, rest = '') => `/api/organizations/org-1/chat_conversations/${chatId}${rest}`;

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

export const event = (type: string, fields: object = {}) =>
  `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}  \n\n`;

export const ping = event('ping');
export const messageStop = event('message_stop');
export const blockStop = event('content_block_stop');

export const messageStart = (replyId: string) =>
  event('message_start', { message: { id: 'chatcompl_1', uuid: replyId, stop_reason: null } });

export const blockStart = (block: object) => event('content_block_start', { content_block: block });
export const block = (content: object) => blockStart(content) + blockStop;
export const textDelta = (text: string) => event('content_block_delta', { delta: { type: 'text_delta', text } });

export const messageDelta = (stop_reason: string, stop_sequence: string | null = null) =>
  event('message_delta', { delta: { stop_reason, stop_sequence } });

export const limit = (resetsAt?: number) =>
  event('message_limit', { message_limit: { type: resetsAt ? 'exceeded_limit' : 'within_limit', resetsAt } });

export const ending = (stopReason = 'end_turn') => messageDelta(stopReason) + limit() + messageStop;
export const cutByQuota = (resetsAt: number) =>
  messageDelta('stop_sequence', 'usage_limit') + limit(resetsAt) + messageStop;

const toolUse = (id: string, name: string, fields: object = {}) => ({
  type: 'tool_use',
  id,
  name,
  approval_key: null,
  approval_options: null,
  ...fields,
});

export const blocks = {
  text: { type: 'text', text: '' },
  thinking: { type: 'thinking', thinking: '' },
  approvedTool: (id: string) => toolUse(id, 'calendar_search', { approval_key: 'key-1' }),
  approval: (id: string) => toolUse(id, 'send_mail', { approval_key: 'key-1', approval_options: ['once', 'always'] }),
  question: (id: string, question: string) =>
    toolUse(id, 'ask_user_input_v0', { input: { questions: [{ question }] } }),
  research: (id: string) => toolUse(id, 'launch_extended_search_task'),
  result: (id: string, text: string, is_error = false) => ({
    type: 'tool_result',
    tool_use_id: id,
    content: [{ type: 'text', text }],
    is_error,
  }),
};

export const STATUS_OF = { rate_limit: 429, auth: 403, provider: 529 };

export function errorBody(kind: keyof typeof STATUS_OF, message: string, resetsAt?: number) {
  const errors = {
    rate_limit: { type: 'rate_limit_error', message: JSON.stringify({ type: 'exceeded_limit', resetsAt, message }) },
    auth: { type: 'permission_error', message, details: { error_code: 'account_session_invalid' } },
    provider: { type: 'overloaded_error', message },
  };
  return { type: 'error', error: errors[kind] };
}

export interface StoredTurn {
  promptId: string;
  replyId: string;
  sentText: string;
  reply: string;
  stopReason?: string;
  blocks?: object[];
}

export function history(chatId: string, name: string, turns: StoredTurn[]) {
  return {
    uuid: chatId,
    name,
    current_leaf_message_uuid: turns.at(-1)?.replyId,
    chat_messages: turns.flatMap((turn) => [
      { uuid: turn.promptId, sender: 'human', text: turn.sentText },
      {
        uuid: turn.replyId,
        sender: 'assistant',
        text: turn.reply,
        stop_reason: turn.stopReason,
        content: [{ ...blocks.text, text: turn.reply }, ...(turn.blocks ?? [])],
      },
    ]),
  };
}

export const completionStatus = (is_pending: boolean, error_code?: string) => ({
  is_pending,
  is_error: error_code !== undefined,
  error_code,
});
