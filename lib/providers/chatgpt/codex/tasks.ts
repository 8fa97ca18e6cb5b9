import { jsonBody } from '../../../wire/json';
import { BoundedMap, MAX_LIVE_TURNS } from '../../shared/bounded';
import { readRecord } from '../../shared/http';
import { dig, listAt, textAt, timeAt } from '../../shared/json';
import { readSendResponse } from '../../shared/send-response';
import type { Exchange, Outcome, Page, ResponseReader, Route } from '../../types';
import { api } from '../conversation';
import { failureInResponse } from '../errors';
import { chatgpt } from '../site';

interface Task {
  id: string;
  turnId: string | undefined;
  status: string | undefined;
  title: string | undefined;
  updatedAt: number | undefined;
}

/** A list has bare tasks; the other responses wrap theirs. */
function readTask(record: unknown): Task | undefined {
  const task = dig(record, 'task') ?? record;
  const id = textAt(task, 'id');
  if (!id) return undefined;
  const latest = [record, task].map((each) => dig(each, 'task_status_display', 'latest_turn_status_display'));
  const turns = [...latest, dig(record, 'current_assistant_turn')];
  return {
    id,
    turnId: textAt(task, 'current_turn_id') ?? textAt(record, 'current_assistant_turn', 'id'),
    status: turns.map((turn) => textAt(turn, 'turn_status')).find(Boolean),
    title: textAt(task, 'title'),
    updatedAt: timeAt(task, 'updated_at'),
  };
}

/** The older cloud tasks have no stream that we know of: all that follows their start comes from the page's own polls. */
export function taskRoutes(page: Page): Route[] {
  /** `created`: started here, and not yet seen in any record. */
  const stages = new BoundedMap<string, 'created' | 'running' | 'ended'>(MAX_LIVE_TURNS, {
    isLive: (stage) => stage !== 'ended',
    onOverflow: (_, id) => page.turn(id).broke('over_limit'),
  });

  function readStart(exchange: Exchange): ResponseReader {
    const shown = chatgpt.locate(page.url()).threadId;
    const started = (record: unknown): void => {
      const task = readTask(record);
      if (!task) {
        exchange.unrecognised(record);
        return;
      }
      const isFollowUp = stages.has(task.id) || task.id === shown;
      // The reply to a follow-up may still describe the turn before it.
      const isStale = isFollowUp && !isRunning(task);
      const turn = exchange.turn(task.id, isStale ? undefined : task.turnId);
      turn.send('background');
      turn.handOff('cloud', 'background');
      turn.describe({ title: task.title });
      stages.set(task.id, isFollowUp ? 'running' : 'created');
    };
    const refused = (outcome: Outcome): void => {
      const turn = shown && chatgpt.productName?.(shown) ? exchange.turn(shown) : exchange.newChat();
      turn.send('background');
      turn.end(outcome);
    };
    return readSendResponse({ end: refused }, { stream: () => jsonBody(started), body: failureInResponse });
  }

  function report(exchange: Exchange, record: unknown): void {
    const task = readTask(record);
    if (!task?.status) return;
    const stage = stages.get(task.id);
    const turn = exchange.record(task.id, task.turnId);
    stages.set(task.id, isRunning(task) ? 'running' : 'ended');

    if (isRunning(task) && stage === 'ended' && !task.turnId) {
      // With no id to tell them apart, only live evidence opens another turn.
      const next = exchange.turn(task.id);
      next.busy('background');
      next.release();
    } else if (isRunning(task) || stage === 'created') turn.busy('background');

    if (task.status === 'completed') turn.dated(task.updatedAt).complete();
    else if (task.status === 'failed') turn.dated(task.updatedAt).fail('execution');
    else if (task.status === 'cancelled') turn.dated(task.updatedAt).stop();
    else if (!isRunning(task)) {
      exchange.unrecognised(record);
      if (stage === 'created' || stage === 'running') turn.idle();
    }
    page.describe(task.id, { title: task.title });
  }

  return [
    { method: 'POST', path: api('wham/tasks'), read: readStart },
    {
      method: 'GET',
      path: api('wham/tasks/list'),
      read: (exchange) =>
        readRecord((list) => {
          for (const item of listAt(list, 'items')) report(exchange, item);
        }),
    },
    { method: 'GET', path: api('wham/tasks/[^/]+'), read: (exchange) => readRecord((task) => report(exchange, task)) },
  ];
}

function isRunning({ status }: Task): boolean {
  return status === 'pending' || status === 'in_progress';
}
