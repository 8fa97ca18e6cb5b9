import { has, last } from '../shared/dom';
import { replyMarkers } from '../shared/reply-markers';
import type { Markers } from '../types';

const selectors = {
  // Last seen 2026-05. Copy exists from a reply's start, so only Regenerate marks its end.
  reply: '.qwen-chat-message-assistant',
  end: '.qwen-chat-package-comp-new-action-control-container-regenerate',
  composer: 'textarea.message-input-textarea',
  // Last seen 2026-11.
  stop: 'button.stop-button',
  comparison: '.qwen-chat-message-dual-message',
  prefer: '.smrm-card__prefer-btn',
};

const common = replyMarkers(selectors);

export const markers: Markers = {
  ...common,
  read(document) {
    const reading = common.read(document);
    const mustChoose = !reading.running && has(last(document, selectors.comparison), selectors.prefer);
    return { ...reading, ask: mustChoose ? 'question' : null };
  },
};
