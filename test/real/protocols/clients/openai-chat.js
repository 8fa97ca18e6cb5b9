import OpenAI from 'openai';

const client = new OpenAI({ baseURL: location.origin, apiKey: 'dummy', dangerouslyAllowBrowser: true, maxRetries: 0 });

export default async function chat(content, { signal }) {
  const messages = [{ role: 'user', content }];
  for (;;) {
    const { choices } = await client.chat.completions
      .stream({ model: 'm', messages }, { signal })
      .finalChatCompletion();
    const [{ finish_reason: reason, message }] = choices;
    if (reason !== 'tool_calls') return { stop: 'stop', length: 'limit' }[reason];
    messages.push(
      message,
      ...message.tool_calls.map(({ id }) => ({ role: 'tool', tool_call_id: id, content: 'sunny' })),
    );
  }
}
