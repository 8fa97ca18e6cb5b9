import { delta, type Message, sendBody } from '../../standins/chatgpt/wire';
import { SECRET } from '../../support/scenario';
import { blocked, finished, noResult, noTurn, pastGrace, quietly, running, stalled } from '../../support/story';
import {
  ending,
  events,
  exchange,
  get,
  history,
  ID,
  json,
  post,
  promptBody,
  reply,
  resume,
  send,
  story,
  streamStatus,
  writing,
} from './steps';

function tree(branch: Message[], abandoned: Message) {
  const nodes = branch.map((message, index) => [message.id, { message, parent: branch[index - 1]?.id ?? 'root' }]);
  const mapping = { root: { message: null }, ...Object.fromEntries(nodes), [abandoned.id]: { message: abandoned } };
  return get(`conversation/${ID}`, { title: 'A title', mapping, current_node: branch.at(-1)?.id });
}

export const records = [
  story('loading a finished chat announces nothing', (turn) => [history(exchange(turn)), noTurn]),
  story('loading a chat with an open ask shows it waiting', (turn) => [
    history([turn.prompt(SECRET), turn.confirmation()]),
    quietly('waiting_for_user', { reason: 'permission', title: 'A title' }),
  ]),
  story('a message that was left unfinished long ago is not running', (turn) => [
    history([turn.prompt(SECRET), turn.draft('answer', { create_time: 1_700_000_000 })]),
    noTurn,
  ]),
  story('the old client’s history ends a turn by its shown branch alone', (turn, next) => [
    send(turn, writing(turn), 'hold'),
    { reload: true },
    tree([turn.prompt(SECRET), turn.draft()], next.answer(SECRET)),
    running,
    tree(exchange(turn), next.draft()),
    finished,
  ]),
  story('history ends a turn that was left before its first event', (turn) => [
    post('f/conversation', promptBody(turn), events(''), 'hold'),
    { reload: true },
    history(exchange(turn)),
    finished,
  ]),
  story('history that still shows the old answer does not end its regenerate', (turn, next) => [
    send(turn, reply(turn)),
    finished,
    post('f/conversation', sendBody(ID, turn.prompt(SECRET), { action: 'variant' }), events(writing(next)), 'hold'),
    history(exchange(turn)),
    running,
  ]),
  story('a limit on reading history does not fail the turn', (turn) => [
    send(turn, writing(turn), 'hold'),
    get(`conversations/${ID}`, { detail: SECRET }, 429),
    running,
  ]),
  story('a broken stream resumes in the middle of its answer', (turn) => [
    send(turn, writing(turn), 'reset'),
    resume(events(delta({ v: SECRET }) + ending(turn)), 'close', 4),
    finished,
  ]),
  story('a replay moves no activity time', (turn) => [
    send(turn, writing(turn), 'hold'),
    { wait: 100_000 },
    { reload: true },
    resume(events(turn.opening(SECRET) + turn.preamble() + writing(turn)), 'hold'),
    { wait: 30_000 },
    stalled,
  ]),
  story('polls keep a turn that cannot resume running, and their end is not a completion', (turn) => [
    send(turn, writing(turn), 'reset'),
    resume(json({ detail: { code: 'tokenless_resume_unavailable' } }, 404)),
    streamStatus('IS_STREAMING'),
    pastGrace,
    running,
    streamStatus('COMPLETE'),
    pastGrace,
    noResult,
  ]),
  story('a poll reports a failure', (turn) => [
    send(turn, writing(turn), 'reset'),
    streamStatus('FAILURE'),
    blocked('provider'),
  ]),
  story('a resume learns that the answer is already saved', (turn) => [
    send(turn, writing(turn), 'reset'),
    resume(json({ detail: { code: 'persisted_final_available' } }, 410)),
    history(exchange(turn)),
    finished,
  ]),
];
