import { SECRET } from '../../support/scenario';
import { blocked, finished, finishedWith, noResult, pastGrace, quietly, running, stopped } from '../../support/story';
import { get, HOME, json, post, story } from './steps';

const TASK = 'task_e_0a1';
const CODEX = `${HOME}codex/cloud`;

function task(status: string, id = TASK, turnId?: string) {
  const display = { latest_turn_status_display: { turn_status: status } };
  return { id, title: 'Fix the parser', current_turn_id: turnId, task_status_display: display };
}
const start = (turnId?: string) =>
  post('wham/tasks', { prompt: SECRET }, json({ task: task('pending', TASK, turnId) }));
const list = (...items: unknown[]) => get('wham/tasks/list?limit=20', { items });
const details = (status: string, turnId?: string) => get(`wham/tasks/${TASK}`, { task: task(status, TASK, turnId) });

export const codexTasks = [
  story(
    'Codex task: a task runs and finishes once',
    () => [
      start('run-1'),
      list(task('in_progress')),
      quietly('running', { thread: TASK, title: 'Fix the parser' }),
      details('completed', 'run-1'),
      list(task('completed')),
      finished,
    ],
    CODEX,
  ),
  story(
    'Codex task: a task fails before any poll saw it run',
    () => [start(), details('failed', 'run-1'), blocked('execution')],
    CODEX,
  ),
  story('Codex task: a cancelled task is a Stop', () => [start(), list(task('cancelled')), stopped], CODEX),
  story(
    'Codex task: a refused task is blocked',
    () => [post('wham/tasks', { prompt: SECRET }, json({ detail: SECRET }, 429)), blocked('rate_limit')],
    CODEX,
  ),
  story(
    'Codex task: a follow-up does not inherit its result',
    () => [
      details('completed', 'run-1'),
      start('run-2'),
      details('completed', 'run-1'),
      running,
      details('completed', 'run-2'),
      finished,
    ],
    `${CODEX}/tasks/${TASK}`,
  ),
  story(
    'Codex task: loading a task list raises no alert, and a task seen running there is announced',
    () => [
      list(task('in_progress'), task('completed', 'task_e_0b2'), task('failed', 'task_e_0c3')),
      quietly('running', { thread: TASK }),
      quietly(['inactive', null], { thread: 'task_e_0c3' }),
      list(task('completed')),
      finishedWith({ thread: TASK }),
    ],
    CODEX,
  ),
  story(
    'Codex task: a status that we do not know leaves nothing running',
    () => [start(), list(task('expired')), pastGrace, noResult],
    CODEX,
  ),
];
