/** https://core.telegram.org/bots/api#sendmessage */
import * as v from 'valibot';
import { endpoint, type Format, linkOf } from './format';

/** A message holds 4,096 characters. */
const MAX_LINK_LENGTH = 3000;

const FloodControl = v.object({ retry_after: v.number() });

export const telegram: Format = {
  post(message, { url, token, recipient }) {
    const { title, body } = message;
    const link = linkOf(message, MAX_LINK_LENGTH);
    // Telegram finds mentions, commands and links in plain text, but not in code. It counts in UTF-16, as `length` does.
    const entities = [
      { type: 'code', offset: 0, length: title.length },
      { type: 'code', offset: title.length + 1, length: body.length },
    ];
    const text = [title, body, ...(link ? [link] : [])].join('\n');
    return {
      url: endpoint(url, `/bot${token}/sendMessage`),
      payload: { chat_id: recipient, text, entities, link_preview_options: { is_disabled: true } },
    };
  },
  diagnose(status, { parameters }) {
    if (v.is(FloodControl, parameters)) return { problem: 'rate', retryAfterMs: parameters.retry_after * 1000 };
    if (status === 400 || status === 403) return { problem: 'chat' };
    // The token is part of the path, so a malformed one is not found.
    return status === 404 ? { problem: 'token' } : undefined;
  },
};
