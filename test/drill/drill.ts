/** The change drill: a site's traffic behind the user's send, with its adapter and markers switched off. */
import type { Adapter } from '../../lib/providers/types';
import { type Scenario, SECRET } from '../support/scenario';
import type { Circumstance } from './circumstances';
import { ALERT_WITHIN_MS, type Beat, inTab, scriptOf } from './script';

export interface End {
  circumstance: Circumstance;
  /** The first alert that the drill raised in time. */
  raised?: string;
}

export interface DrillResult {
  name: string;
  ends: End[];
  falseFinished: number;
  /** How often it went quiet while the turn was still running. */
  earlyQuiet: number;
  /** A marker string of the traffic reached a signal or a report. */
  leaks: boolean;
  trace: string[];
}

/** A site that was rewritten overnight: its addresses hold, and nothing else is understood. */
export function switchedOff({ site }: Adapter): Adapter {
  return { site, traffic: () => ({}) };
}

function describe({ action, end }: Beat): string {
  const shown = JSON.stringify(action, (_, value) =>
    typeof value === 'string'
      ? value.slice(0, 70)
      : value instanceof Uint8Array || value?.type === 'Buffer'
        ? '…'
        : value,
  );
  return shown + (end ? ` ends: ${end}` : '');
}

export async function drill(adapter: Adapter, scenario: Scenario, script?: Beat[]): Promise<DrillResult> {
  const beats = script ?? (await scriptOf(adapter, scenario));
  return inTab(switchedOff(adapter), scenario.page, async (tab, background) => {
    const result: DrillResult = {
      name: scenario.name,
      ends: [],
      falseFinished: 0,
      earlyQuiet: 0,
      leaks: false,
      trace: [],
    };
    let awaited: { end: End; until: number } | undefined;
    for (const beat of beats) {
      if (beat.end) {
        awaited = { end: { circumstance: beat.end }, until: Date.now() + ALERT_WITHIN_MS };
        result.ends.push(awaited.end);
      }
      const alerts = [];
      const play = async (action) => {
        await tab.play(action);
        await background.settle();
        const raised = background.newAlerts().map((title) => title.split(/:| ·/)[0]);
        if (awaited && Date.now() <= awaited.until) awaited.end.raised ??= raised[0];
        alerts.push(...raised);
      };
      const { action } = beat;
      const inTime = 'wait' in action && awaited ? Math.max(0, Math.min(action.wait, awaited.until - Date.now())) : 0;
      if (inTime > 0) await play({ wait: inTime });
      await play('wait' in action ? { wait: action.wait - inTime } : action);
      if (alerts.includes('Finished') && !beat.states.includes('completed')) result.falseFinished += 1;
      if (alerts.includes('Went quiet') && beat.states.join() === 'running') result.earlyQuiet += 1;
      result.trace.push([describe(beat), ...alerts].join(' → '));
    }
    const reports = await Promise.all(
      (await background.rows()).map(({ key }) => background.ask({ type: 'thread.report', key })),
    );
    result.leaks = JSON.stringify([tab.signals, reports]).includes(SECRET);
    return result;
  });
}
