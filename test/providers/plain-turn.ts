/** Makes steps and scenarios of a plain turn's parts. */
import type { Body, Ending, PlainTurn, Scenario, Step } from '../support/scenario';

/** These events arrive on what the turn's opening left open. */
export function arrive({ opening }: PlainTurn, events: Body[], ending: Ending = 'hold'): Step[] {
  const open = opening.at(-1);
  if ('socket' in open) {
    return [{ socket: { url: open.socket.url, frames: events.map((data) => ({ dir: 'in', data })) }, ending }];
  }
  return [...events.map((more): Step => ({ more, ending: 'hold' })), { more: '', ending }];
}

export function telling(turn: PlainTurn, ...steps: Step[]): Scenario {
  return { name: turn.name, page: turn.page, steps: [...turn.opening, ...steps] };
}

/** The turn from its first event to the close of its connection. */
export function inFull(turn: PlainTurn, events = turn.events): Step[] {
  return arrive(turn, [...events, ...(turn.trailing ?? [])], 'close');
}
