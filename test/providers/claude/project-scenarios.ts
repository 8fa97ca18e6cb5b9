import { type PlainTurn, SECRET, type Step } from '../../support/scenario';
import {
  answered,
  blocked,
  finished,
  finishedWith,
  get,
  minutes,
  more,
  needsYou,
  noResult,
  noTurn,
  pastGrace,
  post,
  quietly,
  running,
  seconds,
  sseEvent,
  stopped,
  storiesOn,
  streamed,
} from '../../support/story';
import * as code from './code-wire';

const CHANNEL = 'chan_01A';
const THREAD = 'cmsg_01B';
const BASE = `/v1/code/channels/${CHANNEL}`;
const PAGE = `https://claude.ai/code/project/${CHANNEL}`;

const subscribe = streamed(get(`${BASE}/messages/stream?from=tail&scope=channel`), [':keepalive\n\n']);
const send = (reply_to_message_id?: string, status = 200) =>
  answered(post(`${BASE}/messages`, { body: SECRET, client_message_id: 'c1', reply_to_message_id }), {}, status);
const firstMessage = (thread_status: string) => ({
  id: THREAD,
  body: SECRET,
  thread_status,
  bound_sessions: [{ session_id: 'cse_worker' }],
});
const timeline = (status: string) => answered(get(`${BASE}/timeline`), { data: [firstMessage(status)] });
const threadEvent = (name: string) => sseEvent({ thread_root_id: THREAD }, name);
const tell = (...events: string[]): Step => more(events);

function session(session_id: string, thread_root_id: string | null) {
  const activity = (fields: object, turn: number) =>
    sseEvent(
      { session_id, thread_root_id, turn_started_at: `2026-11-0${turn}T10:00:00Z`, ...fields },
      'session_activity',
    );
  return {
    works: (turn = 1) => activity({ working: true }, turn),
    ends: (ended: string | null = 'done', turn = 1) => activity({ working: false, ended }, turn),
    says: sseEvent({ id: 'cmsg_01C', body: SECRET, author_session_id: session_id }, 'channel_message_updated'),
    asks: (...ids: string[]) =>
      sseEvent(
        { session_id, pending_actions: ids.map((request_id) => ({ request_id, input: SECRET })) },
        'session_requires_action',
      ),
  };
}
const coordinator = session('cse_coordinator', null);
const worker = session('cse_worker', THREAD);
const helper = session('cse_helper', THREAD);

export const projectTurn: PlainTurn = {
  name: 'Code project',
  page: PAGE,
  opening: [send(), subscribe],
  events: [coordinator.works(), coordinator.says, coordinator.ends()],
  unknownEvents: [sseEvent({ session_id: 'cse_coordinator', ended: 'done', note: SECRET }, 'weather')],
  replay: [subscribe, tell(coordinator.works(), coordinator.ends())],
};

export const projectScenarios = storiesOn(PAGE, {
  'project: its chat and a thread are two rows, each with its own end': [
    subscribe,
    send(),
    tell(coordinator.works(), threadEvent('thread_starting'), worker.works(), coordinator.ends()),
    finishedWith({ thread: CHANNEL }),
    quietly('running', { thread: THREAD }),
    tell(worker.ends('failed')),
    blocked('execution', { thread: THREAD }),
  ],
  'project: a reply to a thread runs there, and a repeat of the last end does not finish it': [
    subscribe,
    tell(worker.works(), worker.ends()),
    finished,
    send(THREAD),
    tell(worker.ends()),
    quietly('running', { thread: THREAD }),
    tell(worker.works(2), worker.ends('done', 2)),
    finished,
  ],
  'project: a thread runs until its last session ends': [
    subscribe,
    tell(worker.works(), helper.works(), worker.ends()),
    running,
    tell(helper.ends()),
    finished,
  ],
  'project: a message sent during a turn gives one alert, at its own end': [
    subscribe,
    tell(coordinator.works()),
    send(),
    tell(coordinator.ends()),
    tell(coordinator.works(2)),
    pastGrace,
    running,
    tell(coordinator.ends('done', 2)),
    finished,
  ],
  'project: a session asks on its thread while it has pending actions': [
    subscribe,
    tell(worker.works(), worker.asks('r1'), worker.ends(null)),
    needsYou('permission', { thread: THREAD }),
    tell(worker.asks('r1')),
    pastGrace,
    quietly('waiting_for_user'),
    tell(worker.asks()),
    running,
  ],
  'project: a session that stops working with no result has not finished': [
    subscribe,
    tell(worker.works(), worker.ends(null)),
    pastGrace,
    noResult,
  ],
  'project: closing a thread is silent, unless its session then finishes': [
    subscribe,
    tell(worker.works(), threadEvent('thread_resolved')),
    stopped,
    tell(worker.ends()),
    finished,
  ],
  'project: a refused message is blocked': [subscribe, send(undefined, 401), blocked('auth')],
  'project: old threads and ends make no row': [
    timeline('idle'),
    timeline('resolved'),
    timeline('failed'),
    subscribe,
    tell(coordinator.ends()),
    quietly(null),
  ],
  'project: history shows a thread that waits, and binds its session': [
    timeline('needs_input'),
    subscribe,
    seconds(2),
    quietly('waiting_for_user', { thread: THREAD }),
    timeline('working'),
    running,
    tell(worker.asks('r1')),
    needsYou('permission', { thread: THREAD }),
  ],
  'project: a thread that ends on a question needs the user': [
    subscribe,
    tell(worker.works(), sseEvent(firstMessage('needs_input'), 'channel_message_updated'), worker.ends()),
    needsYou('question'),
    send(THREAD),
    running,
  ],
  'project: a status that follows an end may ask, and closing the thread ends the wait': [
    subscribe,
    tell(worker.works(), worker.ends()),
    timeline('working'),
    tell(sseEvent(firstMessage('needs_input'), 'channel_message_updated')),
    needsYou('question'),
    tell(threadEvent('thread_resolved')),
    noTurn,
  ],
  'project: a status that lags an end does not reopen the thread': [
    subscribe,
    tell(worker.works(), worker.ends()),
    timeline('working'),
    timeline('idle'),
    pastGrace,
    finished,
  ],
  'project: an end or a failure is heard after a reload': [
    subscribe,
    tell(worker.works()),
    { reload: true },
    subscribe,
    tell(worker.ends()),
    finished,
    tell(worker.works(2)),
    { reload: true },
    timeline('failed'),
    blocked('execution'),
  ],
  'project: a stream that reopens keeps its threads, and leaving the project raises no alarm': [
    subscribe,
    tell(worker.works()),
    more('', 'close'),
    subscribe,
    pastGrace,
    running,
    more('', 'abort'),
    { navigate: '/code' },
    minutes(1),
    quietly('unknown', { reason: 'detached' }),
  ],
  'project: a session’s own events make no second row': [
    code.subscribe(code.events(1, code.prompt('u1'), code.said())),
    quietly(null),
  ],
});
