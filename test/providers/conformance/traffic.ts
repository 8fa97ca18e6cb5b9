/** Ways to retell a fixture's traffic, and to play it where only the page's signals matter. */
import { vi } from 'vitest';
import type { Signal } from '../../../lib/messages/signals';
import type { Adapter } from '../../../lib/providers/types';
import { type Background, useFakeClock } from '../../support/background';
import { PROVIDERS } from '../../support/providers';
import type { Body, Scenario, Step } from '../../support/scenario';
import { SimulatedTab } from '../../support/simulate';

export const PLAIN_TURNS = PROVIDERS.flatMap(({ id, adapter, fixtures }) =>
  fixtures.plainTurns.map((turn) => ({ title: `${id}, ${turn.name}`, adapter, turn })),
);

/** `change` gets every body and frame, and whether the page sent it. */
export function withBodies(scenario: Scenario, change: (body: Body, isSent: boolean) => Body): Scenario {
  const changed = (step: Step): Step => {
    if ('more' in step) return { ...step, more: change(step.more, false) };
    if ('socket' in step) {
      const frames = step.socket.frames.map(({ dir, data }) => ({ dir, data: change(data, dir === 'out') }));
      return { ...step, socket: { ...step.socket, frames } };
    }
    if (!('http' in step)) return step;
    const { http, response } = step;
    return {
      ...step,
      http: { ...http, body: http.body && change(http.body, true) },
      response: response && { ...response, body: change(response.body, false) },
    };
  };
  return { ...scenario, steps: scenario.steps.map(changed) };
}

const NO_MONITOR = {
  tab: () => ({ send() {} }),
  wait: (duration: number) => vi.advanceTimersByTime(duration),
} as unknown as Background;

/** Far quicker than `simulate`, for thousands of runs. Expectations are skipped. */
export async function signalsOf(adapter: Adapter, { page, steps }: Scenario): Promise<Signal[]> {
  if (!vi.isFakeTimers()) useFakeClock();
  const tab = new SimulatedTab(NO_MONITOR, adapter, new URL(page));
  for (const step of steps) if (!('expect' in step)) await tab.play(step);
  await tab.play({ wait: 60_000 });
  vi.clearAllTimers();
  return tab.signals;
}
