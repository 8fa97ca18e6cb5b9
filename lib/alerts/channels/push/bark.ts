/** https://github.com/Finb/bark-server/blob/master/docs/API_V2.md */
import { type Format, linkOf, URGENCY, withoutLinks } from './format';

const LEVEL = { high: 'active', normal: 'active', low: 'passive' };
const GENERATED_KEY = /^[A-Za-z\d]{22}$/;

/** Apple's push service carries 4 kB. */
const MAX_LINK_LENGTH = 2000;

export const bark: Format = {
  post(message, { url: address }) {
    const url = new URL(address);
    const path = url.pathname.split('/').filter(Boolean);
    // The app's addresses have sample text after the key, and a server of one's own may have a path before it.
    const keyIndex = path.findIndex((part) => GENERATED_KEY.test(part));
    const [key] = path.splice(keyIndex === -1 ? path.length - 1 : keyIndex);
    const payload = {
      device_key: key,
      title: message.title,
      body: withoutLinks(message.body),
      url: linkOf(message, MAX_LINK_LENGTH),
      level: LEVEL[URGENCY[message.kind]],
      group: 'Turnwatch',
    };
    return { url: `${url.origin}/${[...path, 'push'].join('/')}`, payload };
  },
};
