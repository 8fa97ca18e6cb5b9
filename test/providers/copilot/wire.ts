import { SECRET, type SocketStep } from '../../support/scenario';

export const CHAT = 'chat-1';
export const NEW_CHAT = 'https://copilot.com/chat';
export const CHAT_PAGE = `${NEW_CHAT}/conversation/${CHAT}`;
export const LEGACY_PAGE = `https://copilot.microsoft.com/chats/${CHAT}`;

function socketAt(url: string) {
  const frames =
    (dir: 'in' | 'out') =>
    (...data: string[]): SocketStep => ({ socket: { url, frames: data.map((one) => ({ dir, data: one })) } });
  return { sends: frames('out'), receives: frames('in') };
}

const hubUrl = (hub: string) => `wss://substrate.office.com/m365Copilot/${hub}/user@tenant?access_token=${SECRET}`;
export const chathub = socketAt(`${hubUrl('Chathub')}&ConversationId=${CHAT}`);
export const privateChathub = socketAt(`${hubUrl('Chathub')}&disableMemory=1`);
export const streamHub = socketAt(hubUrl('StreamHub'));
export const frontier = socketAt('wss://substrate.office.com/m365copilotfrontier/streamhub/user@tenant');
export const legacy = socketAt('wss://copilot.microsoft.com/c/api/chat');

export const record = (value: object) => `${JSON.stringify(value)}\u001e`;
export const message = (messageType?: string) => ({ author: 'bot', text: SECRET, messageType });

export const chat = record({
  type: 4,
  target: 'chat',
  arguments: [{ allowedMessageTypes: ['Disengaged', 'AuthError'], message: { text: SECRET, requestId: 'r1' } }],
});
export const update = (body: object) => record({ type: 1, target: 'update', arguments: [body] });
export const says = (messageType?: string) => update({ messages: [message(messageType)], requestId: 'r1' });
export const final = (value = 'Success', fields: object = {}) =>
  record({
    type: 2,
    item: { conversationId: CHAT, requestId: 'r1', defaultChatName: 'Tide tables', result: { value }, ...fields },
  });

export const item = (type: string, fields: object = {}) => record({ type: 2, item: { type, ...fields } });
export const chatRequest = item('chat_request', {
  chatStreamRequest: { conversationId: CHAT, requestId: 'r1', message: { text: SECRET } },
});
export const start = (requestId = 'r1') => item('request_start', { requestId });
export const part = (argument: object = { w: SECRET }) => item('message_part', { argument });
export const end = (category = 'Success', requestId = 'r1') =>
  item('request_end', { requestId, outcome: { category } });

export const event = (name: string, fields: object = {}) => JSON.stringify({ event: name, ...fields });
export const legacySend = legacy.sends(event('send', { conversationId: CHAT, content: [SECRET] }));
export const legacyReply = [
  event('startMessage', { conversationId: CHAT, messageId: 'm1' }),
  event('appendText', { messageId: 'm1', text: SECRET }),
  event('partCompleted', { messageId: 'm1' }),
  event('done', { messageId: 'm1' }),
];
