/** Puts a user into a scenario. The site's own adapter shows where the sends, Stops and ends of its traffic are. */
import { vi } from 'vitest';
import type { PageSignal } from '../../lib/messages/signals';
import type { State } from '../../lib/model/vocabulary';
import type { Adapter } from '../../lib/providers/types';
import { Background, useFakeClock } from '../support/background';
import type { Expectation, Scenario, Step } from '../support/scenario';
import { SimulatedTab } from '../support/simulate';
import { type Circumstance, circumstanceOf } from './circumstances';

export type Action = Exclude<Step, { expect: Expectation }>;

/** One step of the drill, with what is true once it has been played. */
export interface Beat {
  action: Action;
  /** The states of the threads, as the adapter has them. */
  states: State[];
  /** It brings the end of a turn, or an ask, for which the scenario expects an alert. */
  end?: Circumstance;
}

export const ALERT_WITHIN_MS = 20_000;

const END_ALERTS = ['Finished', 'Needs you', 'Blocked'];
const END_KINDS = ['complete', 'fail', 'ask', 'break'];
const WORK_KINDS = ['busy', 'progress', 'hand_off'];

/** Runs a story in a tab of the real page runtime, with the real monitor behind it. */
export async function inTab<Result>(
  adapter: Adapter,
  page: string,
  story: (tab: SimulatedTab, background: Background) => Promise<Result>,
): Promise<Result> {
  useFakeClock();
  try {
    const background = new Background();
    const url = new URL(page);
    if (adapter.site.kind !== 'hosted')
      await background.ask({ type: 'site.add', origin: url.origin, provider: adapter.site.id });
    return await story(new SimulatedTab(background, adapter, url), background);
  } finally {
    vi.useRealTimers();
  }
}

/** A key press must fit between two frames, so each gets a step. The page's markup is left out, as its markers are off. */
function trafficOf(step: Step): Step[] {
  if ('dom' in step) return [];
  if (!('socket' in step) || step.socket.frames.length < 2) return [step];
  const { url, frames } = step.socket;
  return frames.map((frame, index) => ({
    socket: { url, frames: [frame] },
    ending: index === frames.length - 1 ? step.ending : 'hold',
  }));
}

function isFromPage(action: Action): boolean {
  if ('socket' in action) return action.socket.frames[0]?.dir === 'out';
  return 'http' in action || ('ending' in action && action.ending === 'abort');
}

interface Played extends Omit<Beat, 'end'> {
  signals: PageSignal[];
  isEnd?: boolean;
}

function playWithAdapter(adapter: Adapter, { page, steps }: Scenario): Promise<Played[]> {
  return inTab({ ...adapter, markers: undefined }, page, async (tab, background) => {
    const played: Played[] = [];
    let checked = 0;
    for (const step of steps.flatMap(trafficOf)) {
      const before = tab.signals.length;
      let action = step as Action;
      if ('expect' in step) {
        const end = step.expect.alerts.find((alert) => END_ALERTS.includes(alert));
        const ending = played
          .slice(checked)
          .findLast(({ signals }) => signals.some(({ kind }) => END_KINDS.includes(kind)));
        if (end && ending) ending.isEnd = true;
        if (end) checked = played.length;
        action = { wait: end ? ALERT_WITHIN_MS : 1000 };
      }
      await tab.play(action);
      await background.settle();
      const states = (await background.rows()).map(({ state }) => state);
      played.push({ action, states, signals: tab.signals.slice(before) });
    }
    return played;
  });
}

function has({ signals }: Played, ...kinds: string[]): boolean {
  return signals.some(({ kind }) => kinds.includes(kind));
}

function withGestures(played: Played[]): Played[] {
  // Some scenarios leave the prompt's own request out, and begin with the server's work.
  const firstStart = played.find((beat) => has(beat, 'send', ...WORK_KINDS));
  const hasGestures = played.some(({ action }) => 'userSends' in action);
  return played.flatMap((beat, index) => {
    const after = (action: Action) => [{ action, states: played[index - 1]?.states ?? [], signals: [] }, beat];
    if (!hasGestures && (has(beat, 'send') || beat === firstStart)) return after({ userSends: true });
    return isFromPage(beat.action) && has(beat, 'stop', 'answer') ? after({ userActs: true }) : beat;
  });
}

/** The scenario's traffic, with a key press before each send and a click before each Stop or answer. */
export async function scriptOf(adapter: Adapter, scenario: Scenario): Promise<Beat[]> {
  const played = withGestures(await playWithAdapter(adapter, scenario));
  const actions = played.map(({ action }) => action);
  let hasOwnSend = false;
  return played.map((beat, index) => {
    const { action, states, signals, isEnd } = beat;
    hasOwnSend ||= has(beat, 'send');
    const end = isEnd ? circumstanceOf(actions, index, signals, hasOwnSend) : undefined;
    if (end && end !== 'ask') hasOwnSend = false;
    return { action, states, end };
  });
}
