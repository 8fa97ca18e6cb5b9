import type { Settings } from './settings';

/** By the wall clock, so that the hours hold across midnight and a change of daylight time. */
export function isQuietHour({ enabled, from, to }: Settings['alerts']['quietHours'], now: number): boolean {
  if (!enabled) return false;
  const time = new Date(now).toTimeString().slice(0, 5);
  return from <= to ? from <= time && time < to : from <= time || time < to;
}
