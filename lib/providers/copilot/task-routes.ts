/** The requests of Cowork and Code, which go by fetch to a regional host. */

import { parseJson } from '../../wire/json';
import { sse } from '../../wire/sse';
import { BoundedMap, MAX_LIVE_TURNS } from '../shared/bounded';
import { isSuccess, whenAccepted } from '../shared/http';
import { dig, listAt, textAt } from '../shared/json';
import { readSendResponse } from '../shared/send-response';
import type { Exchange, Page, ResponseReader, Route } from '../types';
import { agentPath } from './site';
import { Task } from './task';

/** `fr` is the final reply, but only `rl` says whether the run succeeded. */
const BOOKKEEPING = ['session', 'fr', 'rh'];

/** A conversation's id is `<tenant>:<user>:<session>`. The first two name the account, so they stay in the tab. */
function threadIdOf(conversationId: string | null | undefined): string | undefined {
  return /^[^:]+:[^:]+:([\w-]+)$/.exec(conversationId ?? '')?.[1];
}

export function taskRoutes(page: Page): Route[] {
  const tasks = new BoundedMap<string, Task>(MAX_LIVE_TURNS, {
    isLive: (task) => task.isLive,
    onOverflow: (task) => task.overflow(),
  });

  function taskOf(threadId: string): Task {
    const task = tasks.get(threadId) ?? new Task(page, threadId);
    tasks.set(threadId, task);
    // A Cowork task's address is not known, so it links to its agent. Without `#`, that page would count as showing it.
    const agent = agentPath(page.url());
    if (agent) page.describe(threadId, { path: `${agent}#` });
    return task;
  }

  function readMessage(exchange: Exchange): ResponseReader | undefined {
    const request = exchange.body.json();
    const threadId = threadIdOf(textAt(request, 'conversationId'));
    if (!threadId) return undefined;
    const task = taskOf(threadId);
    const answer = listAt(request, 'content').find((part) => dig(part, 'type') === 'ask_user_answer');
    if (answer) return whenAccepted(() => task.answered(exchange, textAt(answer, 'rawEvent', 'invocationId')));
    const turn = exchange.turn(threadId, dig(request, 'messageId'));
    task.send(turn);
    return readSendResponse(
      { end: (outcome) => task.refused(turn, outcome) },
      { stream: () => void task.accepted(turn) },
    );
  }

  function readApproval(exchange: Exchange): ResponseReader | undefined {
    const request = exchange.body.json();
    const task = tasks.get(threadIdOf(textAt(request, 'conversation_id')) ?? '');
    return task && whenAccepted(() => task.answered(exchange, textAt(request, 'approval_id')));
  }

  function readSubscription(stream: Exchange): ResponseReader | undefined {
    const threadId = threadIdOf(stream.url.searchParams.get('conversationId'));
    if (!threadId) return undefined;
    const task = taskOf(threadId);
    task.subscribed(stream);
    const events = sse(({ event, data }) => {
      if (BOOKKEEPING.includes(event)) return;
      const payload = parseJson(data);
      if (event === 'ti') page.describe(threadId, { title: textAt(payload, 't') });
      else if (!task.read(stream, event, payload)) stream.unrecognised(payload);
    });
    return {
      response: (head) => (isSuccess(head) ? events : undefined),
      closed: (how) => task.unsubscribed(stream, how),
    };
  }

  return [
    { method: 'POST', path: /^\/v1\/messages$/, read: readMessage },
    { method: 'POST', path: /^\/v1\/tool-approval$/, read: readApproval },
    { method: 'GET', path: /^\/v1\/subscribe$/, read: readSubscription },
  ];
}
