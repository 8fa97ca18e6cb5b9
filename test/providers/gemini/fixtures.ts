import { type PlainTurn, type ProviderFixtures, SECRET } from '../../support/scenario';
import { post, sseEvent, streamed } from '../../support/story';
import { channelScenarios } from './channel';
import {
  ACCEPTED,
  channel,
  ENCODINGS,
  END,
  errorCode,
  final,
  ids,
  says,
  toArrays,
  token,
  update,
} from './channel-wire';
import { jobs } from './jobs';
import { banner, card, pageScenarios, STOPPED_FOOTER } from './page';
import { turns } from './turns';
import * as wire from './wire';

function channelTurn(encoding: (typeof ENCODINGS)[number]): PlainTurn {
  const { items, poll, send } = channel(encoding);
  const events = [ACCEPTED, update(ids()), update(says(1)), final(says(2))].map((each, index) =>
    items(index + 2, each),
  );
  return {
    name: `channel, ${encoding}`,
    page: wire.CHAT_PAGE,
    opening: [send, poll()],
    events,
    trailing: [items(6, update(token()), errorCode(1096), END)],
    unknownEvents: [items(1, { 9: { 1: SECRET } }), '9\n["novel"]'],
    replay: [wire.history('r_1', wire.answer)],
  };
}

export default {
  scenarios: [...turns, ...jobs, ...channelScenarios, ...pageScenarios],
  plainTurns: [
    {
      name: 'StreamGenerate',
      page: wire.CHAT_PAGE,
      opening: [wire.generate('', 'hold')],
      events: [wire.opening('r_1'), wire.reply('r_1', wire.candidate(1)), wire.reply('r_1', wire.answer)],
      trailing: [wire.frame('r_1', { 26: SECRET, 44: true }), wire.closing],
      endsOnClose: true,
      unknownEvents: [wire.line(['novel', SECRET]), wire.frame('r_1', { 99: [SECRET] })],
      replay: [wire.history('r_1', wire.answer)],
    },
    ...ENCODINGS.map(channelTurn),
    {
      name: 'event stream',
      page: wire.CHAT_PAGE,
      opening: [
        streamed(
          post('https://geminiweb-pa.clients6.google.com/v1/conversations:streamGenerate?alt=sse', [[SECRET]]),
          [],
        ),
      ],
      events: [ids(), says(1), says(2)].map((payload) => sseEvent(toArrays(payload))),
      endsOnClose: true,
      unknownEvents: [sseEvent({ novel: SECRET })],
      replay: [wire.history('r_1', wire.answer)],
    },
  ],
  selectors: {
    composer: {
      match: '<input-area-v2><rich-textarea></rich-textarea></input-area-v2>',
      lookAlike: '<rich-textarea></rich-textarea>',
    },
    stop: {
      match: '<gem-icon-button class="send-button stop"></gem-icon-button>',
      lookAlike: '<message-actions><mat-icon fonticon="stop"></mat-icon></message-actions>',
    },
    pending: { match: '<pending-request></pending-request>', lookAlike: '<thinking-overlay></thinking-overlay>' },
    exchange: {
      match: '<div class="conversation-container" id="1f"></div>',
      lookAlike: '<div class="conversation-container"></div>',
    },
    reply: { match: '<model-response></model-response>', lookAlike: '<user-query></user-query>' },
    writing: {
      match: '<div class="markdown" aria-busy="true"></div>',
      lookAlike: '<div class="markdown" aria-busy="false"></div>',
    },
    ended: { match: '<div class="response-footer complete"></div>', lookAlike: '<div class="response-footer"></div>' },
    actions: { match: '<message-actions></message-actions>', lookAlike: '<message-content></message-content>' },
    infoLine: { match: STOPPED_FOOTER, lookAlike: '<response-info-line role="status"></response-info-line>' },
    approve: { match: card(), lookAlike: card('', 'action-card') },
    waitingBanner: { match: banner(''), lookAlike: '<remy-goal-status-footer></remy-goal-status-footer>' },
    unfinishedTask: {
      match: '<spark-thinking-steps><p class="thinking-header"></p></spark-thinking-steps>',
      lookAlike: '<spark-thinking-steps><p class="thinking-header done"></p></spark-thinking-steps>',
    },
    stoppedDraft: {
      match: '<p class="stopped-draft-message"></p>',
      lookAlike: '<p class="stopped-draft-message" hidden></p>',
    },
    confirmPlan: {
      match:
        '<deep-research-confirmation-widget><button data-test-id="confirm-button"></button></deep-research-confirmation-widget>',
      lookAlike: '<mat-dialog-container><button data-test-id="confirm-button"></button></mat-dialog-container>',
    },
    researchPanel: {
      match: '<deep-research-immersive-panel></deep-research-immersive-panel>',
      lookAlike: '<immersive-panel></immersive-panel>',
    },
    reportReady: {
      match: '<button data-test-id="export-menu-button"></button>',
      lookAlike: '<button data-test-id="more-menu-button"></button>',
    },
  },
} satisfies ProviderFixtures;
