/** https://pushover.net/api */
import { endpoint, type Format, linkOf, URGENCY, withoutLinks } from './format';

/** Never 1, which would break through the quiet hours that the user set in Pushover. */
const PRIORITY = { high: 0, normal: 0, low: -1 };
const MAX_TITLE_LENGTH = 250;
const MAX_LINK_LENGTH = 512;

export const pushover: Format = {
  post: (message, { url, token, recipient }) => ({
    url: endpoint(url, '/1/messages.json'),
    payload: {
      token,
      user: recipient,
      title: [...message.title].slice(0, MAX_TITLE_LENGTH).join(''),
      message: withoutLinks(message.body),
      url: linkOf(message, MAX_LINK_LENGTH),
      priority: PRIORITY[URGENCY[message.kind]],
    },
  }),
  diagnose(status, { token }) {
    if (status === 429) return { problem: 'quota' };
    return status === 400 ? { problem: token === 'invalid' ? 'token' : 'user' } : undefined;
  },
};
