/** https://docs.ntfy.sh/publish/ */
import type { PushMessage } from '../types';
import { bearer, type Format, URGENCY, withoutLinks } from './format';

const PRIORITY = { high: 4, normal: 3, low: 2 };

const TAGS: Record<PushMessage['kind'], string> = {
  needs_you: 'raised_hand',
  blocked: 'no_entry',
  finished: 'white_check_mark',
  went_quiet: 'speech_balloon',
  stalled: 'zzz',
  lost_track: 'grey_question',
  limit_reset: 'hourglass',
  test: 'bell',
};

const INVALID_TOPIC = 40009;
const DISALLOWED_TOPIC = 40010;
const DAILY_QUOTA_SPENT = 42908;

export const ntfy: Format = {
  // As JSON to the server's root, since a header cannot hold every title.
  post({ kind, title, body, url: click }, { url: address, token }) {
    const url = new URL(address);
    const path = url.pathname.split('/').filter(Boolean);
    const topic = path.pop();
    url.pathname = path.join('/');
    const style = { priority: PRIORITY[URGENCY[kind]], tags: [TAGS[kind]] };
    const payload = { topic, title, message: withoutLinks(body), click: click ?? undefined, ...style };
    return { url: url.href, headers: bearer(token), payload };
  },
  diagnose(_status, { code }) {
    if (code === DAILY_QUOTA_SPENT) return { problem: 'quota' };
    return code === INVALID_TOPIC || code === DISALLOWED_TOPIC ? { problem: 'topic' } : undefined;
  },
};
