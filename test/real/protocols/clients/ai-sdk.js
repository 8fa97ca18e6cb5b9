import { AbstractChat } from 'ai';

/** What `useChat` gives the SDK's chat, without a framework. */
const state = {
  status: 'ready',
  messages: [],
  pushMessage: (message) => state.messages.push(message),
  popMessage: () => state.messages.pop(),
  replaceMessage: (index, message) => state.messages.splice(index, 1, message),
  snapshot: (value) => structuredClone(value),
};

let finishReason;
const session = new (class extends AbstractChat {})({
  id: 'thread-1',
  state,
  onFinish: (result) => {
    finishReason = result.finishReason;
  },
});

export default async function chat(text, { signal, approval }) {
  signal.onabort = () => session.stop();
  for (let message = { text }; ; message = undefined) {
    await session.sendMessage(message);
    if (session.error) throw session.error;
    if (finishReason !== 'tool-calls') return { stop: 'stop', length: 'limit' }[finishReason];
    const part = session.lastMessage.parts.at(-1);
    if (part.state === 'approval-requested') {
      await approval();
      await session.addToolApprovalResponse({ id: part.approval.id, approved: true });
    } else
      await session.addToolOutput({
        tool: part.type.slice('tool-'.length),
        toolCallId: part.toolCallId,
        output: 'sunny',
      });
  }
}
