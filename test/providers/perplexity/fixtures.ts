import { type ProviderFixtures, SECRET } from '../../support/scenario';
import { scenarios } from './scenarios';
import * as wire from './wire';

export const icon = (name: string) => `<button><svg><use href="#pplx-icon-${name}"></use></svg></button>`;

export default {
  scenarios,
  plainTurns: [
    {
      name: 'an ask',
      page: wire.THREAD_PAGE,
      opening: [wire.ask('', 'hold')],
      events: [wire.work, wire.patches(['/status', 'WORKFLOW_COMPLETED']), wire.last()],
      trailing: [wire.END_OF_STREAM],
      unknownEvents: [
        `event: novel\ndata: {"status":"COMPLETED","note":"${SECRET}"}\n\n`,
        wire.event({ novel: SECRET }),
      ],
      replay: [wire.history('COMPLETED'), wire.reconnect(wire.last(), 'close')],
    },
  ],
  selectors: {
    composer: {
      match: '<div data-ask-input-container="true"></div>',
      lookAlike: '<div data-ask-input-container="false"></div>',
    },
    stop: {
      match: `<div data-ask-input-container="true">${icon('player-stop-filled')}</div>`,
      lookAlike: icon('player-stop-filled'),
    },
    answer: { match: '<div class="prose" data-renderer="lm"></div>', lookAlike: '<div class="prose"></div>' },
    copy: { match: icon('copy'), lookAlike: icon('copy-link') },
  },
} satisfies ProviderFixtures;
