import { has, last } from '../shared/dom';
import type { Markers, Reading } from '../types';

/** Reported up to November 2026; the second of each pair is the older site's, from August 2026. */
const selectors = {
  composer: '#m365-chat-editor-target-element',
  stop: 'button:has(.fai-SendButton__stopIcon), [data-testid="stop-button"]',
  reply: '.fai-CopilotMessage, [data-content="ai-message"]',
  loading: '[data-testid="loading-message"]',
  ended: '[data-testid="CopyButtonTestId"]',
};

function read(document: Document): Reading {
  const reply = last(document, selectors.reply);
  const running = has(document, selectors.stop) || has(reply, selectors.loading);
  return {
    turn: reply,
    running,
    ended: !running && has(reply, selectors.ended),
    composer: has(document, selectors.composer),
  };
}

export const markers: Markers = { selectors, stopControl: selectors.stop, read };
