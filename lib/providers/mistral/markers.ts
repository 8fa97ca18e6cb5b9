import { replyMarkers } from '../shared/reply-markers';

export const markers = replyMarkers(
  {
    // Last seen 2026-05.
    reply: '[data-message-author-role="assistant"]',
    end: 'button .lucide-refresh-ccw',
    composer: 'form .ProseMirror',
    // Last seen 2026-11. Read-aloud has a stop button too, outside the form.
    stop: 'form button[aria-label*="Stop"]',
  },
  { stopIsTranslated: true },
);
