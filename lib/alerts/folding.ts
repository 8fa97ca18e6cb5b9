/** Folds a burst of similar alerts into one notification. Asks and failures never fold: each needs something of the user. */
import type { RaisedAlert, RaisedAlertKind } from './ledger';

const GROUP_PREFIX = 'group:';
export const BATCH_NOTIFICATION = `${GROUP_PREFIX}batch`;
const BURST_MS = 2000;
const MAX_IN_BURST = 3;

const BY_URGENCY: readonly RaisedAlertKind[] = [
  'needs_you',
  'blocked',
  'lost_track',
  'stalled',
  'went_quiet',
  'finished',
  'limit_reset',
];

export function isGroup(notificationId: string): boolean {
  return notificationId.startsWith(GROUP_PREFIX);
}

export function byUrgency(a: RaisedAlert, b: RaisedAlert): number {
  return BY_URGENCY.indexOf(a.kind) - BY_URGENCY.indexOf(b.kind);
}

export function isInBurst(alert: RaisedAlert, now: number): boolean {
  return alert.notification && now - alert.at < BURST_MS;
}

/** `burst` counts the alerts raised just before this one. */
export function fold(alert: RaisedAlert, burst: number): RaisedAlert {
  const isOutage = alert.kind === 'lost_track' && alert.reason === 'offline';
  const isPastBurstLimit = (alert.kind === 'finished' || alert.kind === 'limit_reset') && burst >= MAX_IN_BURST;
  return isOutage || isPastBurstLimit ? { ...alert, id: GROUP_PREFIX + alert.kind, sound: false } : alert;
}
