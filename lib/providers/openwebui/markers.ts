import { has, last } from '../shared/dom';
import { replyMarkers } from '../shared/reply-markers';
import type { Markers } from '../types';

/** Last seen in December 2026, in version 0.12.4. */
const selectors = {
  reply: '[id^="message-"]:not([id^="message-input"], [id^="message-edit"], [id^="message-index"])',
  end: '.regenerate-response-button',
  stop: 'form button[aria-label="Stop"]',
  composer: '#chat-input',
  /** It has only its styling to go by, which is enough to withhold an end but not to report a failure. */
  errorBox: 'div.items-start.rounded-2xl[class*="bg-black/"] > svg',
};

const common = replyMarkers(selectors, { stopIsTranslated: true });

export const markers: Markers = {
  ...common,
  read(document) {
    const reading = common.read(document);
    return { ...reading, ended: reading.ended && !has(last(document, selectors.reply), selectors.errorBox) };
  },
};
