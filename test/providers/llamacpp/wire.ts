/** Builds llama.cpp's traffic and markup. */
import { type Ending, SECRET, type Step } from '../../support/scenario';

const SERVER = 'https://selfhosted.test/llama';
export const pageOf = (chatId: string) => `${SERVER}/#/chat/${chatId}`;
export const PAGE = pageOf('chat-1');

export const data = (value: object) => `data: ${JSON.stringify(value)}\n\n`;
export const delta = (delta: object, finish_reason: string | null = null) =>
  data({ id: 'chatcmpl-1', choices: [{ index: 0, delta, finish_reason }] });
export const DONE = 'data: [DONE]\n\n';
export const TEXT = delta({ content: SECRET });
export const ending = (reason: string) => delta({}, reason) + DONE;
export const ANSWER = TEXT + ending('stop');

export const calling = (...names: string[]) =>
  names
    .map((name, index) => delta({ tool_calls: [{ index, id: `call_${name}`, function: { name, arguments: SECRET } }] }))
    .join('');

const PROMPT = { role: 'user', content: SECRET };
export const CHAT = { messages: [PROMPT], stream: true, timings_per_token: true };
export const resultOf = (name: string) => ({
  ...CHAT,
  messages: [PROMPT, { role: 'assistant' }, { role: 'tool', tool_call_id: `call_${name}`, content: SECRET }],
});

export const completion = (body: string, ending: Ending = 'close', request: object = CHAT, status = 200): Step => ({
  http: { method: 'POST', url: `${SERVER}/v1/chat/completions`, body: JSON.stringify(request) },
  response: { status, contentType: status === 200 ? 'text/event-stream' : 'application/json', body },
  ending,
});

export const toolList = (...names: string[]): Step => ({
  http: { method: 'GET', url: `${SERVER}/tools` },
  response: { contentType: 'application/json', body: JSON.stringify(names.map((tool) => ({ tool }))) },
  ending: 'close',
});

export const toolRun = (tool: string, ending: Ending = 'close'): Step => ({
  http: { method: 'POST', url: `${SERVER}/tools`, body: JSON.stringify({ tool, params: { text: SECRET } }) },
  ...(ending === 'close' && { response: { contentType: 'application/json', body: `{"result":"${SECRET}"}` } }),
  ...(ending === 'hold' && { response: { contentType: 'application/json', body: '' } }),
  ending,
});

const icon = (name: string) => `<svg class="lucide lucide-${name}"></svg>`;
export const form = (buttonIcon: string) =>
  `<div data-slot="input-area"><textarea></textarea><button>${icon(buttonIcon)}</button></div>`;
export const card = (cardIcon: string) =>
  `<div class="bg-card"><div>${icon(cardIcon)}</div><div><button></button><button class="text-destructive"></button></div></div>`;
