import { has, last } from '../shared/dom';
import type { Markers, Reading } from '../types';

/** Reported up to September 2026. `*|href` covers `xlink:href` too. */
const selectors = {
  composer: '[data-ask-input-container="true"]',
  // Read-aloud has the same icon, outside the composer.
  stop: '[data-ask-input-container="true"] button:has(use[*|href="#pplx-icon-player-stop-filled"]), [data-testid="stop-generating-response-button"]',
  answer: '.prose[data-renderer="lm"], [id^="markdown-content-"]',
  copy: 'button use[*|href="#pplx-icon-copy"]',
};

function read(document: Document): Reading {
  const answer = last(document, selectors.answer);
  const running = has(document, selectors.stop);
  return {
    turn: answer,
    running,
    ended: !running && comesAfter(last(document, selectors.copy), answer),
    composer: has(document, selectors.composer),
  };
}

/** After the answer and not inside it, where a code block has a copy button of its own. */
function comesAfter(button: Element | null, answer: Element | null): boolean {
  return button !== null && answer?.compareDocumentPosition(button) === button.DOCUMENT_POSITION_FOLLOWING;
}

export const markers: Markers = { selectors, stopControl: selectors.stop, read };
