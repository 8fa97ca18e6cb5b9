import { type ProviderFixtures, SECRET } from '../../support/scenario';
import { scenarios } from './scenarios';
import * as wire from './wire';

const stopButton = '<button><svg><g id="name=player-stop"></g></svg></button>';

export default {
  scenarios,
  plainTurns: [
    {
      name: 'the socket',
      page: wire.CHAT_PAGE,
      opening: [wire.prompt()],
      events: [wire.created(), wire.chunk(), wire.done()],
      trailing: [wire.chunk('', 'NOTETAKER_HEADER'), wire.frame('response.persisted')],
      unknownEvents: [wire.frame('response.novel', { response: { id: 'r1', status: 'completed' }, note: SECRET })],
      replay: [wire.receives(wire.created(), wire.chunk(), wire.done())],
    },
    {
      name: 'REST',
      page: wire.CHAT_PAGE,
      opening: [wire.followUp('', 'hold')],
      events: [wire.token, wire.modelResponse()],
      unknownEvents: [wire.line({ novel: SECRET }), wire.line({ result: { response: { novel: SECRET } } })],
      replay: [wire.reconnect(wire.token + wire.modelResponse())],
    },
  ],
  selectors: {
    composer: { match: '<div data-testid="chat-input"></div>', lookAlike: '<div role="textbox"></div>' },
    stop: { match: `<form>${stopButton}</form>`, lookAlike: stopButton },
    row: { match: '<div id="response-1"></div>', lookAlike: '<div class="response-content-markdown"></div>' },
    reply: {
      match: '<div data-testid="assistant-message"></div>',
      lookAlike: '<div data-testid="user-message"></div>',
    },
    working: {
      match: '<div data-testid="canvas-working-indicator"></div>',
      lookAlike: '<div data-testid="canvas-working-indicator" data-settled></div>',
    },
    writing: { match: '<span data-sd-animate></span>', lookAlike: '<span class="animate"></span>' },
    ended: {
      match: '<div class="action-buttons last-response"><button></button></div>',
      lookAlike: '<div class="action-buttons last-response"></div>',
    },
  },
} satisfies ProviderFixtures;
