import { has, last } from '../shared/dom';
import type { Markers, Reading } from '../types';

/** The reply, its footer and the composer were last seen in August 2026; the rest was reported up to November 2026. */
const selectors = {
  composer: 'input-area-v2 rich-textarea',
  stop: '.send-button.stop, input-area-v2 mat-icon[fonticon="stop"]',
  pending: 'pending-request',
  exchange: '.conversation-container[id]',
  reply: 'model-response',
  writing: '.markdown[aria-busy="true"]',
  ended: '.response-footer.complete',
  stopped: '.stopped-draft-message:not([hidden], [hidden] *)',
  confirmPlan:
    'deep-research-confirmation-widget [data-test-id="confirm-button"]:not([disabled], [aria-disabled="true"])',
  researchPanel: 'deep-research-immersive-panel',
  reportReady: '[data-test-id="export-menu-button"]',
};

function read(document: Document): Reading {
  const pending = has(document, selectors.pending);
  // While a request is pending, the last reply on the page belongs to the turn before.
  const reply = pending ? null : last(document, selectors.reply);
  const exchangeId = reply?.closest(selectors.exchange)?.id;
  const researching = has(document, selectors.researchPanel) && !has(document, selectors.reportReady);
  const asks = has(reply, selectors.confirmPlan);
  const running = pending || has(document, selectors.stop) || has(reply, selectors.writing) || (researching && !asks);
  return {
    turn: exchangeId ? `r_${exchangeId}` : reply,
    running,
    ended: !running && has(reply, selectors.ended),
    composer: has(document, selectors.composer),
    stopped: has(reply, selectors.stopped),
    ask: asks && !running ? 'permission' : null,
  };
}

export const markers: Markers = { selectors, stopControl: selectors.stop, read };
