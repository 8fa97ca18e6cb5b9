/** The time of the current step, the gaps in which nothing could be seen, and the alarm that reveals sleep. */
import { type Clocks, type Gap, offlineSince } from '../model/clocks';
import { type Conclusion, conclude } from '../model/conclude';
import type { Settings } from '../settings/settings';
import type { Platform } from './platform';
import { NO_ORIGIN, type ThreadRecord } from './record';
import type { Stored } from './storage/values';

/** Two reporters' clocks differ by less than this, so a larger step back means that the clock was set back. */
export const CLOCK_SLACK_MS = 2000;

/** A packed extension's alarm may be 30 s late, and a busy computer's a little more. */
const OVERDUE_MS = 50_000;
const MAX_GAPS = 100;

/** Sleep shows only if an alarm was due in it, so one is kept near while a turn runs or a thread needs attention. */
const SLEEP_CHECK_MS = { running: 60_000, attention: 10 * 60_000, idle: Number.POSITIVE_INFINITY };

export interface Alarm {
  setAt: number;
  dueAt: number;
}

const LOOPBACK_ORIGIN = /^https?:\/\/(127(\.\d+){3}|\[::1\]|([^:]+\.)?localhost)(:\d+)?$/;

export class Clock {
  now = Date.now();
  private lastStepAt = 0;

  constructor(
    private readonly settings: Stored<Settings>,
    private readonly gaps: Stored<Gap[]>,
    private readonly alarm: Stored<Alarm | null>,
    private readonly timers: Pick<Platform, 'setTimer' | 'setAlarm'>,
    private readonly onGapsChanged: () => void,
  ) {}

  /** An outage hides nothing of a thread that is reported from this computer. */
  clocksFor({ origin }: Pick<ThreadRecord, 'origin'>): Clocks {
    const { stallAfterMs, expireAfterMs, graceMs } = this.settings.value;
    const isLocal = origin === NO_ORIGIN || LOOPBACK_ORIGIN.test(origin);
    const gaps = isLocal ? this.gaps.value.filter((gap) => gap.kind !== 'offline') : this.gaps.value;
    return { stallAfterMs, expireAfterMs, graceMs, gaps };
  }

  conclude(record: Pick<ThreadRecord, 'origin' | 'facts'>, at = this.now): Conclusion {
    return conclude(record.facts, at, this.clocksFor(record));
  }

  /** Begins a step. An overdue alarm shows sleep, and a clock set forward looks just the same. */
  advance(now: number): { wasSetBack: boolean } {
    const alarm = this.alarm.value;
    const lastAwakeAt = Math.max(alarm?.setAt ?? 0, this.lastStepAt);
    const wasSetBack = now < lastAwakeAt - CLOCK_SLACK_MS;
    this.now = now;
    this.lastStepAt = now;
    if (wasSetBack) {
      this.setGaps(this.gaps.value.filter((gap) => (gap.endedAt ?? gap.startedAt) <= now));
      this.resetAlarm();
    } else if (alarm && now > alarm.dueAt + OVERDUE_MS) {
      const startedAt = Math.max(lastAwakeAt, alarm.dueAt - SLEEP_CHECK_MS.attention);
      this.setGaps([...this.gaps.value, { kind: 'sleep', startedAt, endedAt: now }]);
      this.resetAlarm();
    }
    return { wasSetBack };
  }

  get isOffline(): boolean {
    return offlineSince(this.gaps.value) !== null;
  }

  /** The browser was closed, or the extension off, from then until now. */
  addClosedGap(startedAt: number): void {
    if (startedAt < this.now) this.setGaps([...this.gaps.value, { kind: 'closed', startedAt, endedAt: this.now }]);
  }

  setOnline(online: boolean): void {
    if (online !== this.isOffline) return;
    const ended = this.gaps.value.map((gap) => ({ ...gap, endedAt: gap.endedAt ?? this.now }));
    this.setGaps(online ? ended : [...ended, { kind: 'offline', startedAt: this.now, endedAt: null }]);
  }

  dropGapsBefore(cutoff: number): void {
    this.gaps.value = this.gaps.value.filter((gap) => (gap.endedAt ?? this.now) >= cutoff);
  }

  /** Has the alarm set afresh, or cleared, at the end of this step. */
  resetAlarm(): void {
    this.alarm.value = { setAt: this.now, dueAt: this.now };
  }

  /** An alarm that is due early enough is left alone, so that a stream does not set one every second. */
  async scheduleWake(wakeAt: number | null, activity: keyof typeof SLEEP_CHECK_MS): Promise<void> {
    const { now } = this;
    const alarm = this.alarm.value;
    this.timers.setTimer(wakeAt);
    const dueAt = wakeAt === null ? null : Math.min(wakeAt, now + SLEEP_CHECK_MS[activity]);
    const isSoonEnough = alarm !== null && dueAt !== null && now < alarm.dueAt && alarm.dueAt <= dueAt;
    if (isSoonEnough || (alarm === null && dueAt === null)) return;
    this.alarm.value = dueAt === null ? null : { setAt: now, dueAt };
    await this.timers.setAlarm(dueAt);
  }

  /** Past the limit the shortest go, since losing a gap brings expiries forward by its length. */
  private setGaps(gaps: Gap[]): void {
    const length = ({ startedAt, endedAt }: Gap): number =>
      endedAt === null || endedAt === this.now ? Number.MAX_VALUE : endedAt - startedAt;
    const longest = gaps.sort((a, b) => length(b) - length(a)).slice(0, MAX_GAPS);
    this.gaps.value = longest.sort((a, b) => a.startedAt - b.startedAt);
    this.onGapsChanged();
  }
}
