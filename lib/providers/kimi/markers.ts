import { replyMarkers } from '../shared/reply-markers';

// Last seen 2026-11.
export const markers = replyMarkers({
  reply: '.chat-content-item-assistant',
  end: '.segment-assistant-actions',
  stop: '.send-button-container.stop, button.task-bar-stop',
  composer: '.send-button-container',
});
