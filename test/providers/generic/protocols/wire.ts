/** What each protocol's server sends. `test/real/protocols` has the makers' own clients read these same events. */
import { SECRET } from '../../../support/scenario';

/** How a call can end. `error` is inside the stream. */
export type Ending = 'stop' | 'tools' | 'approval' | 'limit' | 'error';

type Event = object | string;

export interface Wire {
  contentType: string;
  encode(event: Event): string;
  /** A request's JSON, and that of one that brings a tool's result. */
  request: object;
  toolResults: object;
  /** The start of a reply, with some text. */
  opening: Event[];
  endings: Partial<Record<Ending, Event[]>>;
  /** The response to a key that is not valid, or else to any other fault before the stream. */
  refusal: { status: number; body: object; reason: string };
}

export const TOOL = 'get_weather';
export const THREAD = 'thread-1';

const SSE = 'text/event-stream';
const data = (event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
const named = (event) => `event: ${event.type ?? event.event_type}\n${data(event)}`;
const input = { city: SECRET };
const prompt = { role: 'user', content: SECRET };

export const chunk = (delta, finish_reason = null, index = 0) => ({
  id: 'chatcmpl-1',
  object: 'chat.completion.chunk',
  created: 1,
  model: 'm',
  choices: [{ index, delta, finish_reason }],
});
export const toolCallChunk = chunk({
  tool_calls: [
    { index: 0, id: 'call_1', type: 'function', function: { name: TOOL, arguments: JSON.stringify(input) } },
  ],
});

const openAiRefusal = {
  status: 401,
  body: { error: { message: SECRET, type: 'invalid_request_error', param: null, code: 'invalid_api_key' } },
  reason: 'model_key',
};

const openAiChat: Wire = {
  contentType: SSE,
  encode: data,
  request: { model: 'm', stream: true, messages: [prompt] },
  toolResults: { messages: [prompt, { role: 'tool', tool_call_id: 'call_1', content: SECRET }] },
  opening: [chunk({ role: 'assistant', content: '' }), chunk({ content: SECRET })],
  endings: {
    stop: [chunk({}, 'stop'), '[DONE]'],
    tools: [toolCallChunk, chunk({}, 'tool_calls'), '[DONE]'],
    limit: [chunk({}, 'length'), '[DONE]'],
    error: [{ error: { message: SECRET, type: 'server_error', param: null, code: null } }],
  },
  refusal: openAiRefusal,
};

export const response = (status, fields = {}) => ({ id: 'resp_1', object: 'response', status, output: [], ...fields });
const textPart = (text) => ({ type: 'output_text', text, annotations: [] });
const messageItem = (content) => ({ id: 'msg_1', type: 'message', role: 'assistant', status: 'completed', content });
const inText = { item_id: 'msg_1', output_index: 0, content_index: 0 };
const numbered = (from, events) => events.map((event, index) => ({ ...event, sequence_number: from + index }));
export const completedWith = (...items) =>
  numbered(4, [
    ...items.flatMap((item, index) =>
      ['added', 'done'].map((stage) => ({ type: `response.output_item.${stage}`, output_index: index + 1, item })),
    ),
    {
      type: 'response.completed',
      response: response('completed', { output: [messageItem([textPart(SECRET)]), ...items] }),
    },
  ]);

const openAiResponses: Wire = {
  contentType: SSE,
  encode: named,
  request: { model: 'm', stream: true, input: SECRET },
  toolResults: { input: [{ type: 'function_call_output', call_id: 'call_1', output: SECRET }] },
  opening: numbered(0, [
    { type: 'response.created', response: response('in_progress') },
    { type: 'response.output_item.added', output_index: 0, item: messageItem([]) },
    { type: 'response.content_part.added', ...inText, part: textPart('') },
    { type: 'response.output_text.delta', ...inText, delta: SECRET },
  ]),
  endings: {
    stop: completedWith(),
    tools: completedWith({
      id: 'fc_1',
      type: 'function_call',
      call_id: 'call_1',
      name: TOOL,
      arguments: JSON.stringify(input),
    }),
    approval: completedWith({
      id: 'mcpr_1',
      type: 'mcp_approval_request',
      server_label: 's',
      name: TOOL,
      arguments: JSON.stringify(input),
    }),
    limit: numbered(4, [
      {
        type: 'response.incomplete',
        response: response('incomplete', { incomplete_details: { reason: 'max_output_tokens' } }),
      },
    ]),
    error: numbered(4, [{ type: 'error', code: 'server_error', message: SECRET, param: null }]),
  },
  refusal: openAiRefusal,
};

export const message = (fields = {}) => ({
  id: 'msg_1',
  type: 'message',
  role: 'assistant',
  model: 'm',
  content: [],
  stop_reason: null,
  usage: { input_tokens: 1, output_tokens: 1 },
  ...fields,
});
export const stopsFor = (stop_reason, ...events) => [
  { type: 'content_block_stop', index: 0 },
  ...events,
  { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: 9 } },
  { type: 'message_stop' },
];

const anthropic: Wire = {
  contentType: SSE,
  encode: named,
  request: { model: 'm', stream: true, max_tokens: 9, messages: [prompt] },
  toolResults: { messages: [prompt, { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'toolu_1' }] }] },
  opening: [
    { type: 'message_start', message: message() },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'ping' },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: SECRET } },
  ],
  endings: {
    stop: stopsFor('end_turn'),
    tools: stopsFor(
      'tool_use',
      {
        type: 'content_block_start',
        index: 1,
        content_block: { type: 'tool_use', id: 'toolu_1', name: TOOL, input: {} },
      },
      {
        type: 'content_block_delta',
        index: 1,
        delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      },
      { type: 'content_block_stop', index: 1 },
    ),
    limit: stopsFor('max_tokens'),
    error: [{ type: 'error', error: { type: 'overloaded_error', message: SECRET } }],
  },
  refusal: {
    status: 401,
    body: { type: 'error', error: { type: 'authentication_error', message: SECRET } },
    reason: 'model_key',
  },
};

export const candidate = (part, finishReason?) => ({
  candidates: [{ content: { role: 'model', parts: [part] }, finishReason, index: 0 }],
  modelVersion: 'm',
});
const googleRefusal = {
  status: 400,
  body: { error: { code: 400, message: SECRET, status: 'INVALID_ARGUMENT', details: [{ reason: 'API_KEY_INVALID' }] } },
  reason: 'model_key',
};

const gemini: Wire = {
  contentType: SSE,
  encode: (event) => data(event).replaceAll('\n', '\r\n'),
  request: { contents: [{ role: 'user', parts: [{ text: SECRET }] }] },
  toolResults: { contents: [{ role: 'user', parts: [{ functionResponse: { name: TOOL, response: input } }] }] },
  opening: [candidate({ text: SECRET })],
  endings: {
    stop: [candidate({ text: '.' }, 'STOP')],
    tools: [candidate({ functionCall: { name: TOOL, args: input } }, 'STOP')],
    limit: [candidate({ text: '.' }, 'MAX_TOKENS')],
    error: [{ error: { code: 503, message: SECRET, status: 'UNAVAILABLE' } }],
  },
  refusal: googleRefusal,
};

export const interactionEnds = (status, ...events) => [
  { event_type: 'step.stop', index: 0 },
  ...events,
  { event_type: 'interaction.completed', interaction: { id: 'int_1', status } },
];

const geminiInteractions: Wire = {
  contentType: SSE,
  encode: named,
  request: { model: 'm', stream: true, input: SECRET },
  toolResults: { input: [{ type: 'function_result', call_id: 'call_1', result: SECRET }] },
  opening: [
    { event_type: 'interaction.created', interaction: { id: 'int_1', status: 'in_progress' } },
    { event_type: 'step.start', index: 0, step: { type: 'model_output' } },
    { event_type: 'step.delta', index: 0, delta: { type: 'text', text: SECRET } },
  ],
  endings: {
    stop: interactionEnds('completed'),
    tools: interactionEnds(
      'requires_action',
      {
        event_type: 'step.start',
        index: 1,
        step: { type: 'function_call', id: 'call_1', name: TOOL, arguments: input },
      },
      { event_type: 'step.stop', index: 1 },
    ),
    limit: interactionEnds('incomplete'),
    error: [{ event_type: 'error', error: { code: 'unavailable', message: SECRET } }],
  },
  refusal: googleRefusal,
};

export const finishes = (finishReason, ...chunks) => [
  { type: 'text-end', id: 't1' },
  ...chunks,
  { type: 'finish-step' },
  { type: 'finish', finishReason },
  '[DONE]',
];
export const toolInput = { type: 'tool-input-available', toolCallId: 'call_1', toolName: TOOL, input };
const uiRequest = (...parts) => ({
  id: THREAD,
  trigger: 'submit-message',
  messages: [{ id: 'm1', role: 'user', parts }],
});

const aiSdk: Wire = {
  contentType: SSE,
  encode: data,
  request: uiRequest({ type: 'text', text: SECRET }),
  toolResults: uiRequest({ type: `tool-${TOOL}`, toolCallId: 'call_1', state: 'output-available' }),
  opening: [
    { type: 'start' },
    { type: 'start-step' },
    { type: 'text-start', id: 't1' },
    { type: 'text-delta', id: 't1', delta: SECRET },
  ],
  endings: {
    stop: finishes('stop'),
    tools: finishes('tool-calls', toolInput),
    approval: finishes('tool-calls', toolInput, {
      type: 'tool-approval-request',
      approvalId: 'ap_1',
      toolCallId: 'call_1',
    }),
    limit: finishes('length'),
    error: [{ type: 'error', errorText: SECRET }, '[DONE]'],
  },
  refusal: { status: 429, body: { error: SECRET }, reason: 'rate_limit' },
};

const run = { threadId: THREAD, runId: 'run-1' };
export const runEnds = (outcome, ...events) => [
  { type: 'TEXT_MESSAGE_END', messageId: 'm2' },
  ...events,
  { type: 'RUN_FINISHED', ...run, outcome },
];
export const toolCallEvents = [
  { type: 'TOOL_CALL_START', toolCallId: 'call_1', toolCallName: TOOL, parentMessageId: 'm2' },
  { type: 'TOOL_CALL_ARGS', toolCallId: 'call_1', delta: JSON.stringify(input) },
  { type: 'TOOL_CALL_END', toolCallId: 'call_1' },
];

/** It has no word for an output limit. */
const agUi: Wire = {
  contentType: SSE,
  encode: data,
  request: { ...run, messages: [prompt], tools: [], context: [] },
  toolResults: { ...run, messages: [prompt, { role: 'tool', toolCallId: 'call_1', content: SECRET }] },
  opening: [
    { type: 'RUN_STARTED', ...run },
    { type: 'TEXT_MESSAGE_START', messageId: 'm2', role: 'assistant' },
    { type: 'TEXT_MESSAGE_CONTENT', messageId: 'm2', delta: SECRET },
  ],
  endings: {
    stop: runEnds({ type: 'success' }),
    tools: runEnds({ type: 'success', pendingToolCallIds: ['call_1'] }, ...toolCallEvents),
    approval: runEnds(
      { type: 'interrupt', interrupts: [{ id: 'int_1', reason: 'tool_call', toolCallId: 'call_1', message: SECRET }] },
      ...toolCallEvents,
    ),
    error: [{ type: 'RUN_ERROR', message: SECRET }],
  },
  refusal: { status: 500, body: { detail: SECRET }, reason: 'provider' },
};

export const line = (fields, done_reason?) => ({
  model: 'm',
  created_at: '2026-01-01T00:00:00Z',
  message: { role: 'assistant', content: '', ...fields },
  done: done_reason !== undefined,
  done_reason,
});

const ollama: Wire = {
  contentType: 'application/x-ndjson',
  encode: (event) => `${JSON.stringify(event)}\n`,
  request: { model: 'm', stream: true, messages: [prompt] },
  toolResults: { messages: [prompt, { role: 'tool', tool_name: TOOL, content: SECRET }] },
  opening: [line({ content: SECRET })],
  endings: {
    stop: [line({}, 'stop')],
    tools: [line({ tool_calls: [{ function: { name: TOOL, arguments: input } }] }), line({}, 'stop')],
    limit: [line({}, 'length')],
    error: [{ error: SECRET }],
  },
  refusal: { status: 404, body: { error: SECRET }, reason: 'execution' },
};

export const WIRES = {
  'openai-chat': openAiChat,
  'openai-responses': openAiResponses,
  anthropic,
  gemini,
  'gemini-interactions': geminiInteractions,
  'ai-sdk': aiSdk,
  'ag-ui': agUi,
  ollama,
};
