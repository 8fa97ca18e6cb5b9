/** What a push service's format provides, and what several of them share. docs/push.md describes each. */
import type { PushDestination, PushProblem } from '../../../settings/push';
import type { PushMessage } from '../types';

export interface Post {
  url: string;
  headers?: Record<string, string>;
  /** Sent as JSON. */
  payload: object;
}

export interface Diagnosis {
  problem: PushProblem;
  retryAfterMs?: number;
}

export interface Format {
  post(message: PushMessage, destination: PushDestination): Post;
  /** For refusals that mean more here than their status usually does. `answer` is the JSON body, or empty. */
  diagnose?(status: number, answer: Record<string, unknown>): Diagnosis | undefined;
}

export type Urgency = 'high' | 'normal' | 'low';

export const URGENCY: Record<PushMessage['kind'], Urgency> = {
  needs_you: 'high',
  blocked: 'high',
  finished: 'normal',
  went_quiet: 'normal',
  limit_reset: 'normal',
  test: 'normal',
  stalled: 'low',
  lost_track: 'low',
};

export function bearer(token: string): Record<string, string> {
  return token ? { authorization: `Bearer ${token}` } : {};
}

/** `address` may be the server's, under any path, or already the endpoint's. */
export function endpoint(address: string, path: string): string {
  const url = new URL(address);
  const base = url.pathname.replace(/\/+$/, '');
  url.pathname = base.endsWith(path) ? base : base + path;
  return url.href;
}

/** The thread's address, with `<`, `>` and spaces encoded. One over the service's limit would cost the whole message. */
export function linkOf({ url }: PushMessage, maxLength: number): string | undefined {
  const link = url === null ? undefined : new URL(url).href;
  return link && link.length <= maxLength ? link : undefined;
}

const WORD_JOINER = '\u2060';

/** Phone apps make a link of any address in plain text. An invisible character keeps them from recognising one. */
export function withoutLinks(text: string): string {
  return text.replace(/:(?=\/\/)|\bwww(?=\.)/gi, `$&${WORD_JOINER}`);
}
