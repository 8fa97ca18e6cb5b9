import type { AskReason } from '../../model/vocabulary';
import { has } from '../shared/dom';
import type { Markers, Reading } from '../types';

const selectors = {
  // The client that came in September 2026. Last seen in October 2026.
  turn: '[data-turn-key]',
  reply: '[data-chatgpt-search-unit-key$=":assistant"], [data-chatgpt-selection-message-id]',
  inProgress: '[data-talvt-turn-state="in_progress"]',
  complete: '[data-talvt-turn-state="complete"]',
  reconnecting: '[role="status"] .text-chatgpt-recovery',
  error: 'aside[role="alert"]',
  approval: '[data-codex-approval-surface="true"]',
  composer: 'form[data-chatgpt-composer]',
  inactivePage: '[data-app-shell-active-page="false"]',
  // Codex threads and the signed-out client. Last seen in November 2026.
  codexReply: '[data-local-conversation-final-assistant="true"]',
  codexQuestion: '[data-request-input-dismiss]',
  signedOutPage: 'section[data-web-mobile-conversation]',
  signedOutStreaming: 'section[data-web-mobile-conversation] [data-message-streaming]',
  // The client before it. Last seen in September 2026.
  oldTurn: '[data-testid^="conversation-turn-"]',
  oldReply: '[data-turn="assistant"], [data-message-author-role="assistant"]',
  oldStop: '[data-testid="stop-button"], [data-testid="composer-stop-button"]',
  oldStreaming: '.result-streaming, [data-streaming-response-status]',
  oldCopy: '[data-testid="copy-turn-action-button"]',
  oldRetry: '[data-testid="regenerate-thread-error-button"]',
  oldErrorText: '.text-token-text-error',
  oldApproval: '[data-testid="tool-approval-card"]',
  oldComposer: '#prompt-textarea',
};

const TURN = `${selectors.turn}, ${selectors.oldTurn}`;
const APPROVAL = `${selectors.approval}, ${selectors.oldApproval}`;
const HIDDEN = `${selectors.inactivePage}, [hidden], [inert]`;
const ENABLED_BUTTON = 'button:not(:disabled):not([aria-disabled="true"])';

/** The new client keeps the pages that the user has left in the document. */
function lastOnPage(document: Document, selector: string): Element | null {
  const found = document.querySelectorAll(selector);
  for (let index = found.length - 1; index >= 0; index--) {
    if (!found[index]?.closest(selectors.inactivePage)) return found[index] ?? null;
  }
  return null;
}

function marks(turn: Element | null, selector: string): boolean {
  return turn?.closest(selector) != null || has(turn, selector);
}

/** An answered card stays, disabled or hidden. A pending one is in the newest turn, or by the composer. */
function askIn(document: Document, turn: Element | null): AskReason | null {
  const isPending = (element: Element | null): boolean =>
    element !== null &&
    !element.closest(HIDDEN) &&
    element.checkVisibility?.() !== false &&
    (element.closest(TURN) ?? turn) === turn;
  const dismiss = lastOnPage(document, selectors.codexQuestion);
  if (isPending(dismiss) && !dismiss?.matches(':disabled')) return 'question';
  const card = lastOnPage(document, APPROVAL);
  return isPending(card) && has(card, ENABLED_BUTTON) ? 'permission' : null;
}

/** Approval cards are alerts too. */
function showsError(turn: Element | null, selector: string): boolean {
  return Array.from(turn?.querySelectorAll(selector) ?? []).some(
    (notice) => notice.textContent?.trim() && !marks(notice, APPROVAL) && !notice.closest(`${HIDDEN}, button`),
  );
}

/** The new client's Stop has only a translated label, so its turn state is all that tells of a running turn. */
function read(document: Document): Reading {
  const turn = lastOnPage(document, TURN);
  const streaming =
    lastOnPage(document, `${selectors.oldStop}, ${selectors.signedOutStreaming}`) !== null ||
    has(turn, selectors.oldStreaming);
  const ask = askIn(document, turn);
  const failed =
    showsError(turn, selectors.error) ||
    has(turn, selectors.oldRetry) ||
    (!streaming && showsError(turn, selectors.oldErrorText));
  // The turn state stays `in_progress` after a failure.
  const running = !failed && (streaming || marks(turn, selectors.inProgress) || has(turn, selectors.reconnecting));
  const hasEndMarker =
    (marks(turn, selectors.complete) && marks(turn, `${selectors.reply}, ${selectors.codexReply}`)) ||
    (has(turn, selectors.oldCopy) && marks(turn, selectors.oldReply));
  return {
    turn: turn?.getAttribute('data-turn-key') ?? turn,
    running,
    ended: hasEndMarker && !running && !failed && !ask,
    composer:
      lastOnPage(document, `${selectors.composer}, ${selectors.oldComposer}, ${selectors.signedOutPage}`) !== null,
    ask,
    failure: failed ? 'provider' : null,
  };
}

export const markers: Markers = { selectors, stopControl: selectors.oldStop, read };
