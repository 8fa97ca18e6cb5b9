import { GoogleGenAI } from '@google/genai';

const client = new GoogleGenAI({ apiKey: 'dummy', httpOptions: { baseUrl: location.origin } });

export default async function chat(prompt, { signal }) {
  for (let request = { input: prompt }; ; ) {
    let call;
    let interaction;
    const events = await client.interactions.create(
      { model: 'm', stream: true, ...request },
      { signal, maxRetries: 0 },
    );
    for await (const event of events) {
      if (event.event_type === 'error') throw new Error(event.error.message);
      if (event.step?.type === 'function_call') call = event.step;
      interaction = event.interaction ?? interaction;
    }
    if (interaction.status !== 'requires_action') return { completed: 'stop', incomplete: 'limit' }[interaction.status];
    const result = { type: 'function_result', call_id: call.id, name: call.name, result: 'sunny' };
    request = { previous_interaction_id: interaction.id, input: [result] };
  }
}
