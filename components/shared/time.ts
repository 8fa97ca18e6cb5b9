import browser from 'webextension-polyfill';
import { t } from './text';

export const UNIT_MS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 } as const;
export type Unit = keyof typeof UNIT_MS;
export const UNITS = Object.keys(UNIT_MS) as Unit[];

/** The browser's regional habits where it speaks our strings' language, so that no sentence mixes two. */
function locale(): string {
  const preferred = browser.i18n.getUILanguage();
  return preferred.startsWith(t('language')) ? preferred : t('language');
}

// A formatter is slow to make, and a list needs hundreds of results a second.
const unitFormats: Partial<Record<Unit, Intl.NumberFormat>> = {};
let clockFormat: Intl.DateTimeFormat | undefined;

function inUnit(ms: number, unit: Unit): string {
  unitFormats[unit] ??= new Intl.NumberFormat(locale(), { style: 'unit', unit, unitDisplay: 'narrow' });
  return unitFormats[unit].format(Math.floor(Math.max(ms, 0) / UNIT_MS[unit]));
}

/** The word for a unit, in the grammatical number that suits the amount. */
export function unitName(unit: Unit, amount: number): string {
  const parts = new Intl.NumberFormat(locale(), { style: 'unit', unit, unitDisplay: 'long' }).formatToParts(amount);
  return parts.find(({ type }) => type === 'unit')?.value ?? unit;
}

function largestUnit(ms: number): Unit {
  return UNITS.find((unit) => ms >= UNIT_MS[unit]) ?? 'second';
}

/** One unit, as in "5m". */
export function roughDuration(ms: number): string {
  return inUnit(ms, largestUnit(ms));
}

/** Up to two neighbouring units, as in "1h 5m". */
export function duration(ms: number): string {
  const unit = largestUnit(ms);
  const smaller = UNITS[UNITS.indexOf(unit) + 1];
  const rest = ms % UNIT_MS[unit];
  return smaller && rest >= UNIT_MS[smaller] ? `${inUnit(ms, unit)} ${inUnit(rest, smaller)}` : inUnit(ms, unit);
}

export function clockTime(at: number): string {
  clockFormat ??= new Intl.DateTimeFormat(locale(), { timeStyle: 'short' });
  return clockFormat.format(at);
}

/** A setting's "22:00", as the user's clock would show it. */
export function timeOfDay(time: string): string {
  return clockTime(Date.parse(`2000-01-01T${time}`));
}

export function dateAndTime(at: number): string {
  return new Date(at).toLocaleString(locale(), { dateStyle: 'medium', timeStyle: 'short' });
}

export function startOfDay(at: number): number {
  return new Date(at).setHours(0, 0, 0, 0);
}

export function dayName(at: number, now: number): string {
  // Rounded, since a change of daylight time makes a day 23 or 25 hours long.
  const days = Math.round((startOfDay(at) - startOfDay(now)) / UNIT_MS.day);
  if (days >= -1) return new Intl.RelativeTimeFormat(locale(), { numeric: 'auto' }).format(days, 'day');
  return new Date(at).toLocaleDateString(locale(), { weekday: 'long', month: 'short', day: 'numeric' });
}
