/** Claude Code's requests and messages. */
import { type Ending, SECRET, type Step } from '../../support/scenario';
import { answered, get, post, sseEvent, streamed } from '../../support/story';

export const THREAD = 'session_01A';
const BASE = '/v1/code/sessions';
const EVENTS = `${BASE}/cse_01A/events`;

type Payload = { type: string } & Record<string, unknown>;

export const prompt = (uuid: string) => ({ type: 'user', uuid, message: { role: 'user', content: SECRET } });
export const said = (fields: object = {}) => ({
  type: 'assistant',
  message: { content: [{ type: 'text', text: SECRET }] },
  ...fields,
});
export const toolResult = (tool_use_id: string) => ({
  type: 'user',
  message: { content: [{ type: 'tool_result', tool_use_id, content: SECRET }] },
});
export const result = (fields: object = {}) => ({
  type: 'result',
  subtype: 'success',
  is_error: false,
  result: SECRET,
  ...fields,
});
export const aborted = result({ subtype: 'error_during_execution', is_error: true });
export const system = (subtype: string, fields: object = {}) => ({ type: 'system', subtype, ...fields });
export const tasks = (...live: object[]) => system('background_tasks_changed', { tasks: live });
export const request = (request_id: string, fields: object) => ({
  type: 'control_request',
  request_id,
  request: fields,
});
export const interrupt = (id: string) => request(id, { subtype: 'interrupt' });
export const canUse = (id: string, tool_name: string, fields: object = {}) =>
  request(id, { subtype: 'can_use_tool', tool_name, tool_use_id: `call-${id}`, input: { command: SECRET }, ...fields });
export const response = (request_id: string) => ({
  type: 'control_response',
  response: { subtype: 'success', request_id, response: { behavior: 'allow' } },
});

function envelopes(first: number, payloads: Payload[]) {
  return payloads.map((payload, index) => ({
    event_id: `e${first + index}`,
    sequence_num: String(first + index),
    event_type: payload.type,
    payload,
  }));
}

/** Events of the session's stream, numbered from `first`. */
export const events = (first: number, ...payloads: Payload[]) =>
  envelopes(first, payloads).map((envelope) => sseEvent(envelope, 'client_event'));

export const ephemeral = (type: string) =>
  sseEvent({ event_type: 'stream_event', payload: { type: 'stream_event', event: { type } } }, 'ephemeral_event');

export const subscribe = (sent: string[] = [], via: 'fetch' | 'eventsource' = 'fetch'): Step => ({
  ...streamed(get(`${EVENTS}/stream?from_sequence_num=0`, via), [':keepalive\n\n', ...sent]),
  name: 'session',
});
export const closeStream = (ending: Ending): Step => ({ more: '', on: 'session', ending });

export const submit = (payload: Payload, status = 200) => answered(post(EVENTS, { events: [{ payload }] }), {}, status);

/** Newest first, as the page asks for it. */
export const history = (...payloads: Payload[]) =>
  answered(get(`${EVENTS}?sort_order=desc`), { data: envelopes(1, payloads).reverse(), resume_cursor: 'c' });

export const row = (worker_status: string, status_bucket: string, fields: object = {}) => ({
  id: 'cse_01A',
  title: 'Fix the build',
  worker_status,
  status_bucket,
  ...fields,
});
export const list = (...rows: object[]) => answered(get(BASE), { data: rows, resume_token: SECRET });
export const watch: Step = { ...streamed(get(`${BASE}/watch`), [':keepalive\n\n']), name: 'watch' };
export const changed = (changedRow: object): Step => ({
  more: sseEvent(changedRow, 'changed'),
  on: 'watch',
  ending: 'hold',
});
