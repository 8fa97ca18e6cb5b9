import { jsonBody } from '../../wire/json';
import { BoundedMap, MAX_LIVE_TURNS } from '../shared/bounded';
import { dig, textAt } from '../shared/json';
import type { Exchange, ResponseReader, TurnHandle } from '../types';

const STATUSES: unknown[] = ['running', 'success', 'failed'];
/** A hidden tab's timers may run only once a minute. */
const NEXT_POLL_MS = 90_000;

interface VideoTask {
  turn: TurnHandle;
  isRunning: boolean;
}

/** A video is a task that the page polls by an id which names no chat. */
export class VideoTasks {
  readonly #tasks = new BoundedMap<string, VideoTask>(MAX_LIVE_TURNS, {
    isLive: ({ isRunning }) => isRunning,
    onOverflow: ({ turn }) => turn.broke('over_limit'),
  });

  /** Notes the task that a reply in history started, and returns whether there is one. */
  remember(turn: TurnHandle, reply: unknown): boolean {
    const taskId = taskIdOf(reply);
    turn.alias(taskId);
    if (taskId && !this.#tasks.has(taskId)) this.#tasks.set(taskId, { turn, isRunning: false });
    return taskId !== undefined;
  }

  start(turn: TurnHandle, reply: unknown): void {
    const taskId = taskIdOf(reply);
    if (!taskId) return;
    this.#tasks.set(taskId, { turn, isRunning: true });
    turn.alias(taskId);
    turn.handOff(taskId, 'background');
  }

  readPoll(exchange: Exchange): ResponseReader | undefined {
    const task = this.#tasks.get(exchange.params[0] ?? '');
    if (!task) return undefined;
    let status: unknown;
    return {
      response: () =>
        jsonBody((body) => {
          status = dig(body, 'data', 'task_status') ?? dig(body, 'task_status');
          if (!STATUSES.includes(status)) exchange.unrecognised(body);
        }),
      closed(how) {
        if (how === 'aborted' && !status) return;
        task.isRunning = status !== 'success' && status !== 'failed';
        reportStatus(task.turn.recordVia(exchange), status);
      },
    };
  }
}

function taskIdOf(reply: unknown): string | undefined {
  return textAt(reply, 'extra', 'wanx', 'task_id');
}

function reportStatus(turn: TurnHandle, status: unknown): void {
  if (status === 'success') turn.complete();
  else if (status === 'failed') turn.fail('provider');
  else if (status) turn.busy('background');
  // An error or an unknown status was the task's last, unless the page polls again.
  if (!STATUSES.includes(status)) turn.broke('closed', { graceMs: NEXT_POLL_MS });
}
