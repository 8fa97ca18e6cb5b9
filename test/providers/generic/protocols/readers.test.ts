/** Each reader alone: what it makes of a call's events. `turns.test.ts` plays whole turns through the page and monitor. */
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { failureOfBody, PROTOCOLS, threadOfRequest } from '../../../../lib/providers/generic/protocols';
import * as w from './wire';

const { WIRES } = w;

/** As the page does: the first protocol to recognise an event reads on from there, and only its first result counts. */
function read(events, request?) {
  const work = [];
  const results = [];
  const reply = {
    identify() {},
    progress: (activity) => work.push(activity),
    callsTools: () => results.push('continues'),
    end: ({ kind, reason, truncated, tool }) =>
      results.push([truncated ? 'truncated' : kind, reason, tool].filter(Boolean).join(' ')),
  };
  let reader = null;
  for (const event of events) {
    reader ??= PROTOCOLS.find((protocol) => protocol.recognises(event))?.read(reply, request);
    reader?.event(event);
  }
  reader?.ended?.();
  return { result: results[0] ?? (reader ? 'no result' : 'not recognised'), work };
}

const finish = (reason) => [w.chunk({}, reason), '[DONE]'];
const approvalRequest = { type: 'tool-approval-request', approvalId: 'a', toolCallId: 'call_1' };
const toolOutput = { type: 'tool-output-available', toolCallId: 'call_1', output: 1 };
const interrupt = (fields) => w.runEnds({ type: 'interrupt', interrupts: [{ id: 'i', ...fields }] });
const moreText = { type: 'TEXT_MESSAGE_CHUNK', messageId: 'm3', delta: 'More' };
const incomplete = (reason) => [
  { type: 'response.incomplete', response: w.response('incomplete', { incomplete_details: { reason } }) },
];

/** What follows each protocol's opening. */
const ENDINGS: Record<keyof typeof WIRES, [string, unknown[], string][]> = {
  'openai-chat': [
    ['a filter', finish('content_filter'), 'failed policy'],
    ['[DONE] with no finish reason', ['[DONE]'], 'no result'],
    ['an unknown finish reason', finish('abort'), 'no result'],
    ['`stop` after a tool call', [w.toolCallChunk, ...finish('stop')], 'continues'],
    ['a finish reason that is repeated', [w.toolCallChunk, w.chunk({}, 'tool_calls'), ...finish('stop')], 'continues'],
    ['tools with no [DONE]', [w.toolCallChunk, w.chunk({}, 'tool_calls')], 'continues'],
    [
      'tools that the server ran',
      [w.toolCallChunk, w.chunk({}, 'tool_calls'), w.chunk({ content: 'a' }), ...finish('stop')],
      'completed',
    ],
    ['a gateway’s error', [{ ...w.chunk({}, 'error'), error: { code: 429, message: 'a' } }], 'failed rate_limit'],
  ],
  'openai-responses': [
    ['a search that the server ran', w.completedWith({ id: 'w', type: 'web_search_call' }), 'completed'],
    [
      'a shell that the server ran',
      w.completedWith({ type: 'shell_call', call_id: 'c' }, { type: 'shell_call_output', call_id: 'c' }),
      'completed',
    ],
    [
      'a safety check',
      w.completedWith({ id: 'c', type: 'computer_call', call_id: 'c', pending_safety_checks: [{}] }),
      'asking permission',
    ],
    [
      'a call that the last event leaves out',
      [{ type: 'response.output_item.done', item: { type: 'function_call', call_id: 'c' } }, ...w.completedWith()],
      'continues',
    ],
    ['a filter', incomplete('content_filter'), 'failed policy'],
    ['steering', incomplete('steered'), 'continues'],
    [
      'a failure',
      [{ type: 'response.failed', response: w.response('failed', { error: { code: 'rate_limit_exceeded' } }) }],
      'failed rate_limit',
    ],
  ],
  anthropic: [
    ['a refusal', w.stopsFor('refusal'), 'failed policy'],
    ['a pause', w.stopsFor('pause_turn'), 'continues'],
    ['a full context', w.stopsFor('model_context_window_exceeded'), 'truncated'],
    ['an unknown stop reason', w.stopsFor('something_new'), 'no result'],
    ['a rate limit', [{ type: 'error', error: { type: 'rate_limit_error', message: 'a' } }], 'failed rate_limit'],
  ],
  gemini: [
    ['a filter', [{ candidates: [{ finishReason: 'SAFETY' }] }], 'failed policy'],
    ['a malformed call', [{ candidates: [{ finishReason: 'MALFORMED_FUNCTION_CALL' }] }], 'failed execution'],
    [
      'a call ahead of its finish',
      [w.candidate({ functionCall: { name: 'a' } }), w.candidate({ text: '' }, 'STOP')],
      'continues',
    ],
    ['a quota', [{ error: { code: 429, message: 'a', status: 'RESOURCE_EXHAUSTED' } }], 'failed rate_limit'],
  ],
  'gemini-interactions': [
    ['a cancel', w.interactionEnds('cancelled'), 'stopped'],
    ['a failure', [{ event_type: 'interaction.status_update', status: 'failed' }], 'failed provider'],
  ],
  'ai-sdk': [
    ['no finish reason', w.finishes(undefined), 'completed'],
    ['a tool that the server ran', w.finishes('stop', w.toolInput, toolOutput), 'completed'],
    ['a tool that the provider ran', w.finishes('stop', { ...w.toolInput, providerExecuted: true }), 'completed'],
    ['a page’s tool with no finish reason', w.finishes(undefined, w.toolInput), 'continues'],
    [
      'an automatic approval',
      w.finishes('stop', w.toolInput, { ...approvalRequest, isAutomatic: true }, toolOutput),
      'completed',
    ],
    ['a filter', w.finishes('content-filter'), 'failed policy'],
    ['a model that broke off', w.finishes('interrupted'), 'no result'],
    ['an abort', [{ type: 'abort' }], 'stopped'],
    ['a time limit', [{ type: 'abort', reason: 'TimeoutError' }], 'failed provider'],
    ['[DONE] within the text', ['[DONE]'], 'no result'],
    ['[DONE] with no `finish`', [{ type: 'text-end', id: 't1' }, { type: 'finish-step' }, '[DONE]'], 'completed'],
  ],
  'ag-ui': [
    ['no outcome', w.runEnds(undefined), 'completed'],
    ['a call with no result and no outcome', w.runEnds(undefined, ...w.toolCallEvents), 'continues'],
    [
      'a call with its result',
      w.runEnds(undefined, ...w.toolCallEvents, { type: 'TOOL_CALL_RESULT', toolCallId: 'call_1' }),
      'completed',
    ],
    ['text after a call', w.runEnds(undefined, ...w.toolCallEvents, moreText), 'completed'],
    ['a question', interrupt({ reason: 'input_required' }), 'asking question'],
    ['a confirmation', interrupt({ reason: 'confirmation' }), 'asking permission'],
    ['a cancel', w.runEnds({ type: 'cancelled' }), 'stopped'],
    [
      'the end of a run that it spawned',
      [
        { type: 'RUN_STARTED', runId: 'b' },
        { type: 'RUN_FINISHED', runId: 'b' },
      ],
      'no result',
    ],
  ],
  ollama: [['no reason', [{ ...w.line({}), done: true }], 'completed']],
};

const RESULTS = {
  stop: 'completed',
  tools: 'continues',
  approval: `asking permission ${w.TOOL}`,
  limit: 'truncated',
  error: 'failed provider',
};

describe.each(Object.entries(WIRES))('%s', (name, { opening, endings, request }) => {
  it.each(Object.entries(endings))('reads the ending %s', (ending, events) => {
    expect(read([...opening, ...events], request).result).toBe(RESULTS[ending]);
  });

  it.each(ENDINGS[name])('reads %s', (_, events, result) =>
    expect(read([...opening, ...events], request).result).toBe(result),
  );

  it('has no result when it is cut anywhere before its end', () => {
    const events = [...opening, ...endings.stop.filter((event) => event !== '[DONE]')];
    for (let length = opening.length; length < events.length; length++) {
      expect(read(events.slice(0, length), request)).toMatchObject({
        result: 'no result',
        work: expect.arrayContaining(['streaming']),
      });
    }
  });

  it('passes over any other JSON', () => {
    const isPassedOver = (junk) =>
      void expect(read([...opening, ...junk, ...endings.stop], request).result).toBe('completed');
    fc.assert(fc.property(fc.array(fc.jsonValue()), isPassedOver), { seed: 12, numRuns: 50 });
  });
});

it.each([
  [
    'a chat completion',
    { object: 'chat.completion', choices: [{ message: { content: 'a' }, finish_reason: 'stop' }] },
    'completed',
  ],
  ['a text completion', { object: 'text_completion', choices: [{ text: 'a', finish_reason: 'length' }] }, 'truncated'],
  ['a response', w.response('completed'), 'completed'],
  ['a background response', w.response('queued'), 'continues'],
  ['a message', w.message({ stop_reason: 'tool_use' }), 'continues'],
  ['a blocked prompt', { promptFeedback: { blockReason: 'SAFETY' } }, 'failed policy'],
  ['a generation', { model: 'm', response: 'a', done: true, done_reason: 'stop' }, 'completed'],
  ['a model that was only loaded', w.line({}, 'load'), 'continues'],
  [
    'an error as the first event',
    { type: 'error', error: { type: 'overloaded_error', message: 'a' } },
    'failed provider',
  ],
])('reads %s in one event', (_, event, result) => expect(read([event]).result).toBe(result));

it('waits for every choice that was asked for', () => {
  const first = [w.chunk({ content: 'a' }), w.chunk({}, 'stop')];
  expect(read(first, { n: 2 }).result).toBe('no result');
  expect(read([...first, w.chunk({}, 'stop', 1)], { n: 2 }).result).toBe('completed');
});

it('waits for the page’s own AG-UI tool, whatever text follows the call', () => {
  const events = [...WIRES['ag-ui'].opening, ...w.runEnds(undefined, ...w.toolCallEvents, moreText)];
  expect(read(events, { tools: [{ name: w.TOOL }] }).result).toBe('continues');
});

it.each([
  w.chunk({ reasoning_content: 'a' }),
  w.candidate({ text: 'a', thought: true }),
  w.line({ thinking: 'a' }),
  { type: 'reasoning-delta', id: 'r', delta: 'a' },
])('takes thinking for reasoning: %j', (event) => expect(read([event]).work).toEqual(['reasoning']));

it.each([
  { type: 'start' },
  { type: 'finish' },
  { type: 'message_stop' },
  { type: 'error', message: 'a' },
  { type: 'message', role: 'assistant', content: 'a' },
  { type: 'response.created', response: { id: 'a' } },
  { choices: [{ label: 'Yes' }] },
  { choices: [{ delta: { content: 'a', status: 'finished' } }] },
  { candidates: [{ name: 'a' }] },
  { done: true, message: { text: 'Saved' } },
  { error: { code: 3, message: 'a' } },
  { error: 'a' },
  '[DONE]',
  null,
])('does not recognise the look-alike %j', (event) => expect(read([event]).result).toBe('not recognised'));

it('names a thread only by a request of its protocol', () => {
  expect(Object.values(WIRES).flatMap(({ request }) => threadOfRequest(request) ?? [])).toEqual([w.THREAD, w.THREAD]);
  for (const other of [{ id: 'a' }, { threadId: 'a' }, { id: 'a', messages: [{ role: 'user', content: 'a' }] }]) {
    expect(threadOfRequest(other)).toBeUndefined();
  }
});

it('tells a model’s refusal of its key from a site’s own 401', () => {
  expect(failureOfBody(WIRES.anthropic.refusal.body, 401)?.reason).toBe('model_key');
  expect(failureOfBody([WIRES.gemini.refusal.body], 400)?.reason).toBe('model_key');
  expect(failureOfBody({ error: { message: 'Sign in' } }, 401)).toBeUndefined();
});
