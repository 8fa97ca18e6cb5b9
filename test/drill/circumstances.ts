/** Sorts the ends of a drill by how they reach the tab. It looks at the traffic alone, never at the drill's result. */
import type { PageSignal } from '../../lib/messages/signals';
import type { Action } from './script';

export const CIRCUMSTANCES = {
  own_reply: 'It ends the response, or comes by a socket, in the page that sent the prompt',
  stays_open: 'Its response stays open after it',
  earlier_stream: 'It comes on a response that was opened before the send',
  no_send: 'The page was reloaded, or the turn began with no prompt of its own',
  record: 'It is found in history, a list or a status poll',
  ask: 'It is an ask within a turn, and no end',
};
export type Circumstance = keyof typeof CIRCUMSTANCES;

/** `actions` is the whole script, and `at` the one that brings the end. `signals` are what the adapter made of that. */
export function circumstanceOf(
  actions: Action[],
  at: number,
  signals: PageSignal[],
  hasOwnSend: boolean,
): Circumstance {
  const has = (kind: string) => signals.some((signal) => signal.kind === kind);
  if (has('ask') && !has('complete') && !has('fail')) return 'ask';
  if (signals.some((signal) => 'source' in signal && signal.source === 'record')) return 'record';
  const sentAt = actions.slice(0, at).findLastIndex((action) => 'userSends' in action);
  if (!hasOwnSend || actions.slice(sentAt, at).some((action) => 'reload' in action)) return 'no_send';

  const responses = responsesOf(actions);
  const response = responses[at];
  if (response === undefined) return 'own_reply';
  const { http } = actions[response] as Extract<Action, { http: unknown }>;
  if (response < sentAt) return http.via === 'eventsource' ? 'own_reply' : 'earlier_stream';
  const nextWait = actions.findIndex((action, index) => index > at && 'wait' in action);
  const closes = actions.some(
    (action, index) =>
      index < nextWait && responses[index] === response && 'ending' in action && action.ending !== 'hold',
  );
  return closes ? 'own_reply' : 'stays_open';
}

/** For each action that carries a response's bytes, the place of its request. */
function responsesOf(actions: Action[]): (number | undefined)[] {
  let held: { index: number; name?: string }[] = [];
  return actions.map((action, index) => {
    if ('http' in action) held.push({ index, name: action.name });
    else if (!('more' in action)) return undefined;
    const response = held.findLast(({ name }) => !('more' in action) || action.on === undefined || name === action.on);
    if (action.ending !== 'hold') held = held.filter((other) => other !== response);
    return response?.index;
  });
}
