/** https://gotify.net/docs/pushmsg and https://gotify.net/docs/msgextras */
import { endpoint, type Format, URGENCY, withoutLinks } from './format';

/** The Android app sounds from 4, and vibrates too from 8. */
const PRIORITY = { high: 8, normal: 5, low: 2 };

export const gotify: Format = {
  post({ kind, title, body, url: link }, { url, token }) {
    const extras = {
      'client::display': { contentType: 'text/plain' },
      ...(link && { 'client::notification': { click: { url: link } } }),
    };
    return {
      url: endpoint(url, '/message'),
      headers: { 'x-gotify-key': token },
      payload: { title, message: withoutLinks(body), priority: PRIORITY[URGENCY[kind]], extras },
    };
  },
  // Gotify turns away an origin that it does not list, with no body. The browser puts the extension's on every POST.
  diagnose: (status, { error }) => (status === 403 && error === undefined ? { problem: 'origin' } : undefined),
};
