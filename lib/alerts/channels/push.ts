/** Push to ntfy or to a webhook: the only request that the extension ever makes. docs/push.md has both formats. */
import { parseRetryAfter } from '../../model/time';
import type { Settings } from '../../settings/settings';
import type { PushMessage, PushResult } from './types';

const TIMEOUT_MS = 15_000;
const WEBHOOK_VERSION = 1;

const NTFY_STYLE: Record<PushMessage['kind'], { priority: number; tags: string[] }> = {
  needs_you: { priority: 4, tags: ['raised_hand'] },
  blocked: { priority: 4, tags: ['no_entry'] },
  finished: { priority: 3, tags: ['white_check_mark'] },
  went_quiet: { priority: 3, tags: ['speech_balloon'] },
  stalled: { priority: 2, tags: ['zzz'] },
  lost_track: { priority: 2, tags: ['grey_question'] },
  limit_reset: { priority: 3, tags: ['hourglass'] },
  test: { priority: 3, tags: ['bell'] },
};

interface Post {
  url: string;
  payload: object;
}

/** As JSON to the server's root, since a header cannot hold every title. */
function forNtfy({ kind, title, body, url: click }: PushMessage, address: string): Post {
  const url = new URL(address);
  const path = url.pathname.split('/').filter(Boolean);
  const topic = path.pop();
  url.pathname = path.join('/');
  return { url: url.href, payload: { topic, title, message: body, click: click ?? undefined, ...NTFY_STYLE[kind] } };
}

/** Each field is named, so that nothing added to a message leaves the browser by accident. */
function forWebhook(message: PushMessage, address: string): Post {
  const { id, kind, state, reason, provider, threadId, threadTitle: title, url, profile, title: text } = message;
  const at = new Date(message.at).toISOString();
  return {
    url: address,
    payload: { version: WEBHOOK_VERSION, id, kind, state, reason, provider, threadId, title, url, profile, text, at },
  };
}

export async function push(
  message: PushMessage,
  { channel, url: address, token }: Settings['push'],
): Promise<PushResult> {
  const { url, payload } = (channel === 'ntfy' ? forNtfy : forWebhook)(message, address);
  try {
    const { ok, status, headers, body, type } = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
      body: JSON.stringify(payload),
      credentials: 'omit',
      // A redirect would take the message to a host that the user did not name.
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await body?.cancel();
    if (ok) return { ok };
    const retryable = status === 408 || status === 429 || status >= 500;
    return {
      ok,
      status: type === 'opaqueredirect' ? 302 : status,
      retryable,
      retryAt: parseRetryAfter(headers.get('retry-after'), Date.now()),
    };
  } catch {
    return { ok: false, status: null, retryable: true, retryAt: null };
  }
}
