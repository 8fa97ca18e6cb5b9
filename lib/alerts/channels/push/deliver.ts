/** Posts a push: the only request that the extension ever makes. */
import * as v from 'valibot';
import { parseRetryAfter } from '../../../model/time';
import { hasSecretAddress, type PushDestination, type PushProblem, type PushService } from '../../../settings/push';
import type { PushMessage, PushResult } from '../types';
import { bark } from './bark';
import { discord } from './discord';
import type { Diagnosis, Format } from './format';
import { gotify } from './gotify';
import { ntfy } from './ntfy';
import { pushover } from './pushover';
import { slack } from './slack';
import { telegram } from './telegram';
import { webhook } from './webhook';

const FORMATS: Record<PushService, Format> = { ntfy, slack, discord, telegram, gotify, pushover, bark, webhook };
const TIMEOUT_MS = 15_000;
const TEMPORARY: PushProblem[] = ['rate', 'server'];

const Answer = v.fallback(v.record(v.string(), v.unknown()), {});

function usualProblem(status: number, service: PushService): PushProblem {
  if (status >= 300 && status < 400) return 'redirect';
  if (status === 429) return 'rate';
  if (status === 408 || status >= 500) return 'server';
  return (status === 401 || status === 403) && !hasSecretAddress(service) ? 'token' : 'address';
}

async function diagnose(response: Response, status: number, service: PushService): Promise<Diagnosis> {
  const answer = v.parse(Answer, await response.json().catch(() => null));
  return FORMATS[service].diagnose?.(status, answer) ?? { problem: usualProblem(status, service) };
}

async function resultOf(response: Response, service: PushService): Promise<PushResult> {
  if (response.ok) {
    await response.body?.cancel();
    return { ok: true };
  }
  // The browser hides a redirect's status.
  const status = response.type === 'opaqueredirect' ? 302 : response.status;
  const { problem, retryAfterMs } = await diagnose(response, status, service);
  const now = Date.now();
  const retryAt = retryAfterMs ? now + retryAfterMs : parseRetryAfter(response.headers.get('retry-after'), now);
  return { ok: false, status, problem, retryable: TEMPORARY.includes(problem), retryAt };
}

export async function deliver(message: PushMessage, destination: PushDestination): Promise<PushResult> {
  const { url, headers, payload } = FORMATS[destination.service].post(message, destination);
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(payload),
      credentials: 'omit',
      // A redirect would take the message to a host that the user did not name.
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return await resultOf(response, destination.service);
  } catch {
    return { ok: false, status: null, problem: 'connection', retryable: true, retryAt: null };
  }
}
