import type { AskReason } from '../../model/vocabulary';
import { has, last } from '../shared/dom';
import type { Markers, Reading } from '../types';

/** The reply, its footer and the composer were last seen in August 2026; the rest was reported up to November 2026. */
const selectors = {
  composer: 'input-area-v2 rich-textarea',
  stop: '.send-button.stop, input-area-v2 mat-icon[fonticon="stop"], input-area-v2 button[jslog^="188689;"]',
  pending: 'pending-request',
  exchange: '.conversation-container[id]',
  reply: 'model-response',
  writing: '.markdown[aria-busy="true"]',
  ended: '.response-footer.complete',
  actions: 'message-actions',
  infoLine: '.response-footer.complete > response-info-line[role="status"]',
  stoppedDraft: '.stopped-draft-message:not([hidden], [hidden] *)',
  confirmPlan:
    'deep-research-confirmation-widget [data-test-id="confirm-button"]:not([disabled], [aria-disabled="true"])',
  approve: ':is(remy-confirmation-card, remy-confirmation-card-v2) button:not([disabled], [aria-disabled="true"])',
  waitingBanner: 'spark-waiting-for-user-banner',
  unfinishedTask: 'spark-thinking-steps .thinking-header:not(.done)',
  researchPanel: 'deep-research-immersive-panel',
  reportReady: '[data-test-id="export-menu-button"]',
};

function read(document: Document): Reading {
  const pending = has(document, selectors.pending);
  // While a request is pending, the last reply on the page belongs to the turn before.
  const reply = pending ? null : last(document, selectors.reply);
  const exchangeId = reply?.closest(selectors.exchange)?.id;
  const hasFooter = has(reply, selectors.ended);
  // A stopped reply has a complete footer too, but a line of status in place of its actions.
  const stopped =
    has(reply, selectors.stoppedDraft) || (has(reply, selectors.infoLine) && !has(reply, selectors.actions));
  const hasPlan = has(reply, selectors.confirmPlan);
  const researching = has(document, selectors.researchPanel) && !has(document, selectors.reportReady) && !hasPlan;
  const inTask = has(reply, selectors.unfinishedTask);
  const working = !stopped && (researching || (inTask && !hasFooter));
  const running = pending || working || has(document, selectors.stop) || has(reply, selectors.writing);
  const ask = stopped ? null : (taskAskIn(reply) ?? (hasPlan && !running ? 'permission' : null));
  return {
    turn: exchangeId ? `r_${exchangeId}` : reply,
    running,
    ended: hasFooter && !running && !stopped && !inTask,
    composer: has(document, selectors.composer),
    stopped,
    ask,
  };
}

/** These count beside a stop button too, since a Task stays open while it waits. */
function taskAskIn(reply: Element | null): AskReason | undefined {
  if (has(reply, selectors.approve)) return 'permission';
  // The banner is there, empty, when nothing is asked.
  return reply?.querySelector(selectors.waitingBanner)?.textContent?.trim() ? 'question' : undefined;
}

export const markers: Markers = { selectors, stopControl: selectors.stop, read };
