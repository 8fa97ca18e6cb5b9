/** The settings that withhold an alert. */
import type { WithheldReason } from '../model/vocabulary';
import { isQuietHour } from '../settings/quiet-hours';
import type { Delivery, Settings } from '../settings/settings';
import type { Ledger, RaisedAlertKind } from './ledger';

type Alerts = Settings['alerts'];

export interface AlertChannels {
  notification: boolean;
  sound: boolean;
}

const SOUNDING_KINDS: readonly RaisedAlertKind[] = ['needs_you', 'finished', 'blocked', 'went_quiet'];

export function channelsFor(kind: RaisedAlertKind, provider: string, alerts: Alerts): AlertChannels {
  const byKind = kind === 'limit_reset' ? 'notification' : alerts.kinds[kind];
  const allow = (channel: Delivery): boolean =>
    alerts.enabled &&
    [byKind, alerts.providers[provider] ?? 'both'].every((each) => each === 'both' || each === channel);
  return { notification: allow('notification'), sound: allow('sound') && SOUNDING_KINDS.includes(kind) };
}

export function reasonToWithhold(
  channels: AlertChannels,
  ledger: Ledger,
  alerts: Alerts,
  now: number,
): WithheldReason | null {
  if (ledger.muted) return 'muted';
  if (!channels.notification && !channels.sound) return 'switched_off';
  if (alerts.pausedUntil !== null && now < alerts.pausedUntil) return 'paused';
  return isQuietHour(alerts.quietHours, now) ? 'quiet_hours' : null;
}
