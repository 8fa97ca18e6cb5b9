import { type ProviderFixtures, SECRET } from '../../support/scenario';
import { scenarios } from './scenarios';
import { CHAT, card, completion, DONE, data, delta, form, PAGE, TEXT } from './wire';

const fixtures: ProviderFixtures = {
  scenarios,
  plainTurns: [
    {
      name: 'chat completion',
      page: PAGE,
      opening: [completion('', 'hold')],
      events: [delta({ role: 'assistant', content: null }), TEXT, delta({}, 'stop'), DONE],
      unknownEvents: [data({ telemetry: SECRET }), delta({ hologram: SECRET })],
      // Nothing is ever replayed, but the warm-up sends the whole chat again.
      replay: [completion('{}', 'close', { ...CHAT, stream: false, n_predict: 0 })],
    },
  ],
  selectors: {
    composer: { match: form('arrow-up'), lookAlike: '<textarea></textarea>' },
    stop: { match: form('square'), lookAlike: form('square-pen') },
    permission: { match: card('shield-question'), lookAlike: card('wrench') },
    turnLimit: { match: card('rotate-cw'), lookAlike: card('refresh-cw') },
    turnLimitStop: { match: card('rotate-cw'), lookAlike: card('shield-question') },
  },
};

export default fixtures;
