import { replyMarkers } from '../shared/reply-markers';

// Last seen 2026-12, in version 0.12.4.
export const markers = replyMarkers(
  {
    reply: '[id^="message-"]:not([id^="message-input"], [id^="message-edit"], [id^="message-index"])',
    end: '.regenerate-response-button',
    stop: 'form button[aria-label="Stop"]',
    composer: '#chat-input',
  },
  { stopIsTranslated: true },
);
