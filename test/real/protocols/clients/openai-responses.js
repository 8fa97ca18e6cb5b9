import OpenAI from 'openai';

const client = new OpenAI({ baseURL: location.origin, apiKey: 'dummy', dangerouslyAllowBrowser: true, maxRetries: 0 });

export default async function chat(prompt, { signal, approval }) {
  for (let request = { input: prompt }; ; ) {
    const response = await client.responses.stream({ model: 'm', ...request }, { signal }).finalResponse();
    if (response.incomplete_details?.reason === 'max_output_tokens') return 'limit';
    const { type, id, call_id } = response.output.at(-1);
    if (type === 'message') return response.status === 'completed' ? 'stop' : response.status;
    if (type === 'mcp_approval_request') await approval();
    const answer = call_id
      ? { type: 'function_call_output', call_id, output: 'sunny' }
      : { type: 'mcp_approval_response', approval_request_id: id, approve: true };
    request = { previous_response_id: response.id, input: [answer] };
  }
}
