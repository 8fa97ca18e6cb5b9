import { bearer, type Format } from './format';

const VERSION = 1;

export const webhook: Format = {
  // Each field is named, so that nothing added to a message leaves the browser by accident.
  post(message, { url: address, token }) {
    const { id, kind, state, reason, provider, threadId, threadTitle: title, url, profile, title: text } = message;
    const at = new Date(message.at).toISOString();
    return {
      url: address,
      headers: bearer(token),
      payload: { version: VERSION, id, kind, state, reason, provider, threadId, title, url, profile, text, at },
    };
  },
};
