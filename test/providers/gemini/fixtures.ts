import { type ProviderFixtures, SECRET } from '../../support/scenario';
import { jobs } from './jobs';
import { turns } from './turns';
import * as wire from './wire';

export default {
  scenarios: [...turns, ...jobs],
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
    stopped: {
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
