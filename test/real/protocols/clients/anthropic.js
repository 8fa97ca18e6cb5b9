import Anthropic from '@anthropic-ai/sdk';

const client = new Anthropic({
  baseURL: location.origin,
  apiKey: 'dummy',
  dangerouslyAllowBrowser: true,
  maxRetries: 0,
});

export default async function chat(prompt, { signal }) {
  const messages = [{ role: 'user', content: prompt }];
  for (;;) {
    const request = { model: 'm', max_tokens: 100, messages };
    const { stop_reason: reason, content } = await client.messages.stream(request, { signal }).finalMessage();
    if (reason !== 'tool_use') return { end_turn: 'stop', max_tokens: 'limit' }[reason];
    const result = { type: 'tool_result', tool_use_id: content.at(-1).id, content: 'sunny' };
    messages.push({ role: 'assistant', content }, { role: 'user', content: [result] });
  }
}
