/** Builds OpenCode's traffic. */
import { type HttpStep, type Scenario, SECRET, type Step } from '../../support/scenario';

export const SERVER = 'https://selfhosted.test';
export const FOLDER = '/home/someone/project';
export const ROOT = 'ses_root';
export const pageOf = (sessionId: string) => `${SERVER}/server/aHR0cHM6Ly9zZWxmaG9zdGVkLnRlc3Q/session/${sessionId}`;
export const PAGE = pageOf(ROOT);

let clock = 2 ** 40;

/** Builds events while the server's clock is this far off. */
export function withClockOff(ms: number, build: () => string): string {
  clock += ms * 4096;
  const built = build();
  clock -= ms * 4096;
  return built;
}

/** Ids grow in the order that events are built, as the server's do in the order that they happen. */
export function event(type: string, properties: object): string {
  const id = `evt_${(++clock).toString(16).padStart(12, '0')}AbCdEfGhIjKlMn`;
  return `data: ${JSON.stringify({ directory: FOLDER, payload: { id, type, properties } })}\n\n`;
}

export const heartbeat = () => event('server.heartbeat', {});

/** The events of one session's run, which answers the prompt numbered `n`. */
export function session(sessionID = ROOT, n = 1) {
  const promptId = `msg_${sessionID}_prompt${n}`;
  const replyId = (call: number) => `msg_${sessionID}_reply${n}_${call}`;
  const of = (type: string, properties: object = {}) => event(type, { sessionID, ...properties });
  const info = (details: object = {}) => ({ id: sessionID, directory: FOLDER, title: 'Fix the build', ...details });
  const status = (status: object) => of('session.status', { status });
  const busy = () => status({ type: 'busy' });
  const idle = () => status({ type: 'idle' }) + of('session.idle');
  const replyInfo = (details: object = {}, call = 1) => ({
    id: replyId(call),
    sessionID,
    parentID: promptId,
    role: 'assistant',
    time: { created: 1 },
    ...details,
  });
  const ended = (details: object = {}, call = 1) => replyInfo({ time: { created: 1, completed: 2 }, ...details }, call);
  const reply = (call = 1) => of('message.updated', { info: replyInfo({}, call) });
  const settled = (details: object = {}, call = 1) => of('message.updated', { info: ended(details, call) });
  const prompt = (details: object = {}) => of('message.updated', { info: { id: promptId, role: 'user', ...details } });
  const part = (details: object) =>
    of('message.part.updated', { part: { sessionID, messageID: replyId(1), ...details } });
  const ask = (id: string) => ({
    id,
    sessionID,
    permission: 'bash',
    patterns: [SECRET],
    tool: { messageID: replyId(1) },
  });
  return {
    ...{ promptId, of, info, status, busy, idle, replyInfo, ended, reply, settled, prompt, part, ask },
    created: (details?: object) => of('session.created', { info: info(details) }),
    start: () => prompt() + busy() + reply() + busy(),
    delta: (call = 1, partID = 'prt_text') =>
      of('message.part.delta', { messageID: replyId(call), partID, field: 'text', delta: SECRET }),
    tool: (status: string) => part({ id: 'prt_tool', type: 'tool', tool: 'bash', state: { status, input: SECRET } }),
    asked: (kind: 'permission' | 'question', id: string) => of(`${kind}.asked`, ask(id)),
    replied: (requestID: string, reply = 'once') => of('permission.replied', { requestID, reply }),
    retry: (details: object = {}) => status({ type: 'retry', attempt: 1, message: SECRET, ...details }),
    finish: (call = 1) => settled({ finish: 'stop' }, call) + busy() + idle(),
    fail(name: string, data: object = {}) {
      const error = { name, data: { message: SECRET, ...data } };
      return of('session.error', { error }) + idle() + settled({ error }) + idle();
    },
  };
}

export const connect = (body = '', server = SERVER): HttpStep => ({
  http: { method: 'GET', url: `${server}/global/event` },
  response: { contentType: 'text/event-stream', body: event('server.connected', {}) + body },
  ending: 'hold',
});

export const events = (...all: string[]): Step => ({ more: all.join(''), ending: 'hold' });

export const get = (path: string, record: unknown): Step => ({
  http: { method: 'GET', url: SERVER + path },
  response: { contentType: 'application/json', body: JSON.stringify(record) },
  ending: 'close',
});

export const snapshot = (path: string, record: unknown, folder = FOLDER) =>
  get(`${path}?directory=${encodeURIComponent(folder)}`, record);

export const history = (info: object, sessionId = ROOT) =>
  get(`/session/${sessionId}/message?limit=20`, [{ info, parts: [{ type: 'text', text: SECRET }] }]);

export const post = (action: string, body: object, status = 200): Step => ({
  http: { method: 'POST', url: `${SERVER}/session/${ROOT}/${action}`, body: JSON.stringify(body) },
  response: { status, contentType: 'application/json', body: status === 204 ? '' : 'true' },
  ending: 'close',
});

export const story = (name: string, ...steps: Step[]): Scenario => ({ name, page: PAGE, steps });
