import { Ollama } from 'ollama/browser';

const client = new Ollama({ host: location.origin });

export default async function chat(content, { signal }) {
  const messages = [{ role: 'user', content }];
  signal.onabort = () => client.abort();
  for (;;) {
    const calls = [];
    let reason;
    for await (const part of await client.chat({ model: 'm', messages, stream: true })) {
      calls.push(...(part.message.tool_calls ?? []));
      reason = part.done_reason;
    }
    if (calls.length === 0) return { stop: 'stop', length: 'limit' }[reason];
    messages.push(
      { role: 'assistant', content: '', tool_calls: calls },
      ...calls.map((call) => ({ role: 'tool', tool_name: call.function.name, content: 'sunny' })),
    );
  }
}
