/** Builds OpenCode 2's traffic. */
import { SECRET, type Step } from '../../../support/scenario';
import { answered, get as getRequest, post as postRequest, sseEvent, streamed } from '../../../support/story';
import { FOLDER, ROOT, SERVER } from '../wire';

/** The server's clock is far from the tests' own, and ticks once for each event that is built. */
let clock = 1_700_000_000_000;

export function event(type: string, data: object, fields: object = {}): string {
  return sseEvent({ id: `evt_${++clock}`, created: clock, type, location: { directory: FOLDER }, data, ...fields });
}

export const error = (type: string, fields: object = {}) => ({
  type,
  message: SECRET,
  response: { body: SECRET },
  ...fields,
});

/** The events of one session's execution, which answers the prompt numbered `n`. */
export function session(sessionID = ROOT, n = 1) {
  const promptId = `msg_${sessionID}_prompt${n}`;
  const assistantMessageID = `msg_${sessionID}_reply${n}`;
  const of = (type: string, data: object = {}) => event(type, { sessionID, ...data });
  const work = (type: string, data: object = {}) => of(`session.${type}`, { assistantMessageID, ...data });
  const enqueued = (inboxID: string, item: object) => of('session.inbox.enqueued', { inboxID, item });
  const delivered = (inboxID = promptId) => of('session.inbox.delivered', { inboxID });
  const started = () => of('session.execution.started');
  const prompt = () => enqueued(promptId, { type: 'user', payload: { text: SECRET } });
  const permission = (id: string) => ({ id, sessionID, action: 'shell', resources: [SECRET] });
  return {
    ...{ promptId, of, work, enqueued, delivered, started, prompt, permission },
    created: (data: object = {}) => of('session.created', data),
    start: () => prompt() + started() + delivered() + work('step.started'),
    text: () => work('text.delta', { delta: SECRET }),
    callsTool: () => work('tool.called', { id: 'call_1', input: { command: SECRET } }),
    leavesRunning: (job: object) => work('tool.success', { id: 'call_1', metadata: { status: 'running', ...job } }),
    report: (metadata: object) => enqueued(promptId, { type: 'synthetic', payload: { text: SECRET, metadata } }),
    asks: (id: string) => of('permission.asked', permission(id)),
    replied: (requestID: string, reply = 'once') => of('permission.replied', { requestID, reply }),
    retry: (waitMs: number, fields: object = {}) =>
      work('retry.scheduled', { at: clock + waitMs, error: error('provider.rate-limit', fields) }),
    succeeded: () => work('step.ended', { finish: 'stop' }) + of('session.execution.succeeded'),
    failed: (type: string) => work('step.failed') + of('session.execution.failed', { error: error(type) }),
    interrupted: (reason: string) => of('session.execution.interrupted', { reason }),
    record: (fields: object = {}) => get(`session/${sessionID}`, { id: sessionID, ...fields }),
    /** Newest first, down to the reply, which has these fields. */
    history: (newest: object[], reply: object = {}) =>
      get(`session/${sessionID}/message?limit=40&order=desc`, [
        ...newest,
        { id: assistantMessageID, type: 'assistant', content: [{ type: 'text', text: SECRET }], ...reply },
        { id: promptId, type: 'user', text: SECRET },
      ]),
    askLists: (...permissionIds: string[]) => [
      get(`session/${sessionID}/permission`, permissionIds.map(permission)),
      get(`session/${sessionID}/form`, []),
    ],
  };
}

export const connect = (...events: string[]): Step =>
  streamed(getRequest(`${SERVER}/api/event`), [event('server.connected', {}), ...events]);

export const get = (path: string, data: unknown): Step => answered(getRequest(`${SERVER}/api/${path}`), { data });

export const post = (action: string, body: object, answer: object, status = 200): Step =>
  answered(postRequest(`${SERVER}/api/session/${ROOT}/${action}`, body), answer, status);

export const active = (...ids: string[]) =>
  get('session/active', Object.fromEntries(ids.map((id) => [id, { type: 'running' }])));

export const idle = (outcome: string, fields: object = {}) => ({
  type: 'idle',
  outcome,
  time: { created: 1 },
  ...fields,
});
