import type { Request } from '../../lib/messages/requests';
import { UNIT_MS } from './time';

export function isPaused(until: number | null, now: number): until is number {
  return until !== null && until > now;
}

export function pauseRequest(pause: boolean): Request {
  return { type: 'settings.update', patch: { alerts: { pausedUntil: pause ? Date.now() + UNIT_MS.hour : null } } };
}
