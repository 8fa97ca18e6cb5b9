/** Folds a crowd of like notices into one. Asks and failures never fold: each needs something of the user. */
import type { Notice, NoticeKind } from './ledger';

const GROUP_PREFIX = 'group:';
const BURST_MS = 2000;
const MAX_IN_BURST = 3;

const BY_URGENCY: readonly NoticeKind[] = ['needs_you', 'blocked', 'lost_track', 'stalled', 'finished', 'limit_reset'];

export function isGroup(noticeId: string): boolean {
  return noticeId.startsWith(GROUP_PREFIX);
}

export function byUrgency(a: Notice, b: Notice): number {
  return BY_URGENCY.indexOf(a.kind) - BY_URGENCY.indexOf(b.kind);
}

export function isInBurst(notice: Notice, now: number): boolean {
  return notice.notification && now - notice.at < BURST_MS;
}

/** `burst` counts the notices raised just before this one. */
export function fold(notice: Notice, burst: number): Notice {
  const isOutage = notice.kind === 'lost_track' && notice.reason === 'offline';
  const isCrowded = (notice.kind === 'finished' || notice.kind === 'limit_reset') && burst >= MAX_IN_BURST;
  return isOutage || isCrowded ? { ...notice, id: GROUP_PREFIX + notice.kind, sound: false } : notice;
}
