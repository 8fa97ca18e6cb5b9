import { HttpAgent } from '@ag-ui/client';

const agent = new HttpAgent({ url: '/agent', threadId: 'thread-1' });

export default async function chat(content, { signal, approval }) {
  signal.onabort = () => agent.abortRun();
  agent.addMessage({ id: crypto.randomUUID(), role: 'user', content });
  for (let resume; ; ) {
    let last;
    await agent.runAgent(
      { runId: 'run-1', resume },
      {
        onEvent: ({ event }) => {
          last = event;
        },
      },
    );
    if (last.type === 'RUN_ERROR') throw new Error(last.message);
    const [toolCallId] = last.outcome?.pendingToolCallIds ?? [];
    resume = undefined;
    if (agent.pendingInterrupts.length > 0) {
      await approval();
      resume = agent.pendingInterrupts.map(({ id }) => ({
        interruptId: id,
        status: 'resolved',
        payload: { approved: true },
      }));
    } else if (toolCallId) agent.addMessage({ id: crypto.randomUUID(), role: 'tool', toolCallId, content: 'sunny' });
    else return last.type === 'RUN_FINISHED' ? 'stop' : last.type;
  }
}
