import type { AskReason } from '../../model/vocabulary';
import { has, last } from '../shared/dom';
import type { Markers, Reading } from '../types';
import { isCodePage } from './site';

/** Last seen 2026-11, Claude Code's in 2026-10. */
const selectors = {
  composer: '[data-testid="chat-input"]',
  stop: '[data-testid="chat-input-stop"]',
  row: '[data-testid="transcript-row"]',
  streamingRow: '[data-testid="transcript-row"][data-perf-row-streaming="true"]',
  // By the attribute alone, since the classic UI has it on a wrapper with no test id.
  reply: '[data-is-streaming]',
  approval: '[data-approval-card-root]',
  question: '[data-ask-user-input-banner]',
  warning: '[data-testid="message-warning"]',
  failure: '[data-testid="hub-turn-failure-announcer"]',
  codeStop: '[data-testid="code-prompt-stop"]',
  codeWorking: '[data-testid="code-working-line"][data-turn-working="true"]',
  codeApproval: '.epitaxy-approval-card',
};

function askIn(document: Document): AskReason | null {
  // A question's card has the approval card's root too.
  if (has(document, selectors.question)) return 'question';
  return has(document, `${selectors.approval}, ${selectors.codeApproval}`) ? 'permission' : null;
}

/** Rows are virtualised: the last one drawn may be an old one, or the prompt whose reply is yet to appear. */
function newestReply(document: Document): Element | null {
  const row = last(document, selectors.row);
  if (!row) return last(document, selectors.reply);
  const fromTail = row.getAttribute('data-perf-row-from-tail') ?? '0';
  return fromTail === '0' ? last(row, selectors.reply) : null;
}

function readChat(document: Document): Reading {
  const reply = newestReply(document);
  const streaming = reply?.getAttribute('data-is-streaming');
  const running = streaming === 'true' || has(document, `${selectors.stop}, ${selectors.streamingRow}`);
  // Only its words tell a limit from a Continue or a harmless notice, so a warning leaves the end unproven.
  const warned = has(reply?.closest(selectors.row) ?? reply, selectors.warning);
  const failureText = document.querySelector(selectors.failure)?.textContent?.trim();
  return {
    turn: reply?.getAttribute('data-turn-key') ?? reply,
    running,
    ended: !running && streaming === 'false' && !warned,
    composer: has(document, selectors.composer),
    ask: askIn(document),
    failure: failureText && !running ? 'provider' : null,
  };
}

/** Claude Code has no known marker for the end of a turn, nor for its idle composer. */
function readCode(document: Document): Reading {
  const running = has(document, `${selectors.codeStop}, ${selectors.codeWorking}, ${selectors.streamingRow}`);
  return { turn: null, running, ended: false, composer: running, ask: askIn(document) };
}

export const markers: Markers = {
  selectors,
  stopControl: `${selectors.stop}, ${selectors.codeStop}`,
  read: (document) => (isCodePage(new URL(document.URL)) ? readCode(document) : readChat(document)),
};
