import { BoundedMap } from '../shared/bounded';
import { readRecord } from '../shared/http';
import { dig, textAt } from '../shared/json';
import type { Exchange, ResponseReader, TurnHandle } from '../types';

const MAX_TASKS = 50;

/** A video is a task that the page polls by an id which names no chat. */
export class VideoTasks {
  readonly #threads = new BoundedMap<string, string>(MAX_TASKS);

  /** Returns the id of the task that this reply started, if any. */
  remember(threadId: string | null, reply: unknown): string | undefined {
    const taskId = textAt(reply, 'extra', 'wanx', 'task_id');
    if (taskId && threadId) this.#threads.set(taskId, threadId);
    return taskId;
  }

  start(turn: TurnHandle, reply: unknown): void {
    const taskId = this.remember(turn.threadId, reply);
    if (!taskId) return;
    turn.alias(taskId);
    turn.handOff(taskId, 'background');
  }

  readPoll(exchange: Exchange): ResponseReader | undefined {
    const [taskId = ''] = exchange.params;
    const threadId = this.#threads.get(taskId);
    if (!threadId) return undefined;
    return readRecord((body) => {
      const status = dig(body, 'data', 'task_status') ?? dig(body, 'task_status');
      const turn = exchange.record(threadId, taskId);
      if (status === 'success') turn.complete();
      else if (status === 'failed') turn.fail('provider');
      else if (status === 'running') turn.busy('background');
      else exchange.unrecognised(body);
    });
  }
}
