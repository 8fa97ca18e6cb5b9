/** Frames of Codex's app-server protocol, in the order that `codex app-server` 0.177.3 sends them. */
import { SECRET, type Step } from '../../support/scenario';

export const THREAD = 'thread-1';
export const AGENT = 'agent-1';
export const SOCKET = 'wss://codex-cloud-backend.chatgpt.com/';

const frames = (dir: 'in' | 'out', messages: object[], url = SOCKET): Step => ({
  socket: { url, frames: messages.map((message) => ({ dir, data: JSON.stringify(message) })) },
});
export const hear = (...messages: object[]) => frames('in', messages);
export const hearOn = (url: string, ...messages: object[]) => frames('in', messages, url);
export const say = (...messages: object[]) => frames('out', messages);
export const socketCloses: Step = { socket: { url: SOCKET, frames: [] }, ending: 'close' };

/** A request of the page's, and its reply. */
export const call = (method: string, params: object, result: object, id = 7) => [
  say({ id, method, params }),
  hear({ id, result }),
];

export const send = (id = 7, method = 'turn/addUserMessage') =>
  say({ id, method, params: { threadId: THREAD, input: [{ type: 'text', text: SECRET }] } });
export const admitted = (turnId: string, admissionOutcome = 'started', id = 7) => ({
  id,
  result: { turn: { id: turnId }, admissionOutcome },
});

export const active = (...activeFlags: string[]) => ({ type: 'active', activeFlags });
export const IDLE = { type: 'idle' };
export const status = (value: object, threadId = THREAD) => ({
  method: 'thread/status/changed',
  params: { threadId, status: value },
});
export const thread = (value: object, fields: object = {}) => ({
  id: THREAD,
  name: 'Fix the parser',
  preview: SECRET,
  status: value,
  ...fields,
});
export const errorOf = (codexErrorInfo: unknown) => ({ message: SECRET, codexErrorInfo });
export const resolved = (requestId: number | string) => ({
  method: 'serverRequest/resolved',
  params: { threadId: THREAD, requestId },
});

/** The server's messages about one turn. */
export function turnOf(turnId: string, threadId = THREAD, rootTurnId = turnId) {
  const event = (method: string, params: object = {}) => ({ method, params: { threadId, turnId, ...params } });
  const record = (state: string, error?: object) => ({ id: turnId, rootTurnId, status: state, error });
  const completed = (state = 'completed', error?: object) => ({
    method: 'turn/completed',
    params: { threadId, turn: record(state, error) },
  });
  const started = { method: 'turn/started', params: { threadId, turn: record('inProgress') } };
  const request = (id: number | string, method: string, params: object = {}) => ({ id, ...event(method, params) });
  return {
    event,
    record,
    completed,
    started,
    request,
    start: [status(active(), threadId), started],
    end: (state?: string) => [status(IDLE, threadId), completed(state)],
    delta: event('item/agentMessage/delta', { itemId: 'message-1', delta: SECRET }),
    item: (stage: string, type: string, fields: object = {}) => event(`item/${stage}`, { item: { type, ...fields } }),
    approval: (id: number, itemId = 'call-1') => [
      status(active('waitingOnApproval'), threadId),
      request(id, 'item/commandExecution/requestApproval', { itemId, command: SECRET }),
    ],
  };
}
