/** The four APIs that the agents speak, as far as a scripted model needs them. */
import { randomUUID } from 'node:crypto';
import { dig, listAt, textAt } from '../../../lib/providers/shared/json';

export interface ToolCall {
  name: string;
  namespace?: string;
  input: object;
}

/** The events of one streamed reply: `start`, then text and `finish`, or else `call`. */
export interface Stream {
  start: object[];
  text(words: string): object[];
  finish(allWords: string): object[];
  call(tool: ToolCall): object[];
}

export interface Dialect {
  path: RegExp;
  /** What the user said, without the results of tools. */
  prompts(request: unknown): unknown[];
  stream(): Stream;
  /** A reply that is not streamed. */
  whole(words: string): object;
}

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '')}`;

function userTexts(messages: unknown[], key: string): unknown[] {
  return messages
    .filter((message) => dig(message, 'role') === 'user')
    .flatMap((message) => textAt(message, key) ?? listAt(message, key).map((part) => textAt(part, 'text')));
}

const usage = { input_tokens: 20, output_tokens: 5, total_tokens: 25 };

const anthropicMessage = (content: object[], stop_reason: string | null) => ({
  id: newId('msg'),
  type: 'message',
  role: 'assistant',
  model: 'scripted',
  content,
  stop_reason,
  usage,
});

const anthropic: Dialect = {
  path: /\/v1\/messages$/,
  prompts: (request) => userTexts(listAt(request, 'messages'), 'content'),
  whole: (text) => anthropicMessage([{ type: 'text', text }], 'end_turn'),
  stream() {
    let blocks = 0;
    const block = (content_block: object, delta: object, index = blocks++) => [
      { type: 'content_block_start', index, content_block },
      { type: 'content_block_delta', index, delta },
    ];
    const end = (stop_reason: string) => [
      { type: 'content_block_stop', index: blocks - 1 },
      { type: 'message_delta', delta: { stop_reason }, usage },
      { type: 'message_stop' },
    ];
    return {
      start: [{ type: 'message_start', message: anthropicMessage([], null) }],
      text: (text) => block({ type: 'text', text: '' }, { type: 'text_delta', text }),
      finish: () => end('end_turn'),
      call: ({ name, input }) => [
        ...block(
          { type: 'tool_use', id: newId('toolu'), name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(input) },
        ),
        ...end('tool_use'),
      ],
    };
  },
};

const responses: Dialect = {
  path: /\/v1\/responses$/,
  prompts: (request) => userTexts(listAt(request, 'input'), 'content'),
  whole: () => ({}),
  stream() {
    const [id, itemId] = [newId('resp'), newId('msg')];
    const message = (content: object[]) => ({ type: 'message', id: itemId, role: 'assistant', content });
    const end = (item: object) => [
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response: { id, usage } },
    ];
    return {
      start: [{ type: 'response.created', response: { id } }],
      text: (delta) => [
        { type: 'response.output_item.added', output_index: 0, item: message([]) },
        { type: 'response.output_text.delta', item_id: itemId, output_index: 0, content_index: 0, delta },
      ],
      finish: (text) => end(message([{ type: 'output_text', text }])),
      call: ({ input, ...tool }) =>
        end({ type: 'function_call', call_id: newId('call'), ...tool, arguments: JSON.stringify(input) }),
    };
  },
};

const chatCompletions: Dialect = {
  path: /\/v1\/chat\/completions$/,
  prompts: (request) => userTexts(listAt(request, 'messages'), 'content'),
  whole: (content) => ({
    id: newId('chatcmpl'),
    choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }],
  }),
  stream() {
    const id = newId('chatcmpl');
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      id,
      object: 'chat.completion.chunk',
      created: 0,
      model: 'scripted',
      choices: [{ index: 0, delta, finish_reason }],
    });
    return {
      start: [chunk({ role: 'assistant' })],
      text: (content) => [chunk({ content })],
      finish: () => [chunk({}, 'stop')],
      call({ name, input }) {
        const call = {
          index: 0,
          id: newId('call'),
          type: 'function',
          function: { name, arguments: JSON.stringify(input) },
        };
        return [chunk({ tool_calls: [call] }), chunk({}, 'tool_calls')];
      },
    };
  },
};

const geminiChunk = (part: object, finishReason?: string) => ({
  candidates: [{ content: { role: 'model', parts: [part] }, finishReason }],
});

const gemini: Dialect = {
  path: /[gG]enerateContent$/,
  prompts: (request) => userTexts(listAt(request, 'contents'), 'parts'),
  whole: (text) => geminiChunk({ text }, 'STOP'),
  stream: () => ({
    start: [],
    text: (text) => [geminiChunk({ text })],
    finish: () => [geminiChunk({ text: '' }, 'STOP')],
    call: ({ name, input }) => [geminiChunk({ functionCall: { name, args: input } }, 'STOP')],
  }),
};

export const DIALECTS = [anthropic, responses, chatCompletions, gemini];
