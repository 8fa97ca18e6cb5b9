import { GoogleGenAI } from '@google/genai';

const client = new GoogleGenAI({
  apiKey: 'dummy',
  httpOptions: { baseUrl: location.origin, retryOptions: { attempts: 1 } },
});

export default async function chat(prompt, { signal }) {
  const session = client.chats.create({ model: 'm', config: { abortSignal: signal } });
  for (let message = prompt; ; ) {
    let last;
    for await (const chunk of await session.sendMessageStream({ message })) last = chunk;
    if (!last.functionCalls) return { STOP: 'stop', MAX_TOKENS: 'limit' }[last.candidates[0].finishReason];
    message = last.functionCalls.map(({ name }) => ({ functionResponse: { name, response: { output: 'sunny' } } }));
  }
}
