/** Notices the times when nothing could be seen: sleep, outages, and a clock that was reset. */
import type { Gap } from '../model/clocks';
import { CLOCK_SLACK_MS } from './threads';
import type { World } from './world';

/** A packed extension's alarm may be 30 s late, and a busy computer's a little more. */
const OVERDUE_MS = 50_000;
const MAX_GAPS = 100;

/** Sleep shows only if an alarm was due in it, so one is kept near while a turn runs or a thread wants attention. */
export const SLEEP_CHECK_MS = { running: 60_000, wanting: 10 * 60_000 };

function setGaps(world: World, gaps: Gap[]): void {
  world.kept.gaps = gaps.sort((a, b) => a.startedAt - b.startedAt).slice(-MAX_GAPS);
  world.threads.touchAll();
}

export function noteConnection(world: World, online: boolean): void {
  const { now, kept } = world;
  if (online === kept.gaps.every((gap) => gap.endedAt !== null)) return;
  const ended = kept.gaps.map((gap) => ({ ...gap, endedAt: gap.endedAt ?? now }));
  setGaps(world, online ? ended : [...ended, { kind: 'offline', startedAt: now, endedAt: null }]);
}

/** Has the alarm set afresh, or cleared, at the end of this step. */
export function resetAlarm({ session, now }: World): void {
  session.alarm = { setAt: now, dueAt: now };
}

/** Begins a step. An overdue alarm shows sleep, and a clock set forward looks just the same. */
export function advanceClock(world: World, now: number): void {
  const { alarm } = world.session;
  const lastAwakeAt = Math.max(alarm?.setAt ?? 0, world.lastStepAt ?? 0);
  world.now = now;
  world.lastStepAt = now;
  if (now < lastAwakeAt - CLOCK_SLACK_MS) {
    world.threads.adopt([...world.threads.all()], now);
    setGaps(
      world,
      world.kept.gaps.filter((gap) => (gap.endedAt ?? gap.startedAt) <= now),
    );
    world.session.front = { ...world.session.front, since: 0 };
    for (const tab of world.openTabs()) world.putTab({ ...tab, inputAt: null });
    resetAlarm(world);
  } else if (alarm && now > alarm.dueAt + OVERDUE_MS) {
    const startedAt = Math.max(lastAwakeAt, alarm.dueAt - SLEEP_CHECK_MS.wanting);
    setGaps(world, [...world.kept.gaps, { kind: 'sleep', startedAt, endedAt: now }]);
    resetAlarm(world);
  }
}
