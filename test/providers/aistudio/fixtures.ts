import { type ProviderFixtures, SECRET } from '../../support/scenario';
import { scenarios } from './scenarios';
import * as wire from './wire';

/** An event's leading comma goes with the one before it, so that an unknown event fits before any of them. */
const unknownEvents = [`${JSON.stringify([null, null, null, null, null, null, null, null, [SECRET]])},`];

export default {
  scenarios,
  plainTurns: [
    {
      name: 'GenerateContent',
      page: wire.PROMPT_PAGE,
      opening: [wire.generate('[[', 'hold')],
      events: [`${wire.thought},`, `${wire.text},`, `${wire.finish(1)}]]`],
      unknownEvents,
      replay: [wire.rpc('UpdatePrompt', wire.stream(wire.text, wire.finish(1)))],
    },
    {
      name: 'an agent',
      page: wire.PROMPT_PAGE,
      opening: [wire.rpc('CreateInteraction', '["job-1"]'), wire.rpc('GetInteractionStream', '[[', 'hold', ['job-1'])],
      events: [`${wire.delta},`, `${wire.finalState(3)}]]`],
      unknownEvents,
      replay: [wire.rpc('GetInteractionStream', wire.stream(wire.delta, wire.finalState(3)), 'close', ['job-1'])],
    },
  ],
  selectors: {
    composer: { match: '<ms-run-button></ms-run-button>', lookAlike: '<button class="run-button"></button>' },
    running: {
      match: '<ms-run-button><i class="stoppable-spinner"></i></ms-run-button>',
      lookAlike: '<ms-run-button><button type="submit"></button></ms-run-button>',
    },
    turn: { match: '<ms-chat-turn></ms-chat-turn>', lookAlike: '<ms-thought-chunk></ms-thought-chunk>' },
    error: { match: '<div class="model-error"></div>', lookAlike: '<div class="model-run-time-pill"></div>' },
    blocked: {
      match: '<ms-prompt-feedback><button iconname="warning"></button></ms-prompt-feedback>',
      lookAlike: '<button iconname="warning"></button>',
    },
  },
} satisfies ProviderFixtures;
