import { type ProviderFixtures, SECRET } from '../../support/scenario';
import { scenarios } from './scenarios';
import { taskScenarios, taskTurn } from './tasks';
import * as wire from './wire';

const streamHubTurn = [wire.start(), wire.part(), wire.item('answer_complete'), wire.end()];

export default {
  scenarios: [...scenarios, ...taskScenarios],
  plainTurns: [
    {
      name: 'Chathub',
      page: wire.CHAT_PAGE,
      opening: [wire.chathub.sends(wire.chat)],
      events: [wire.says(), wire.update({ writeAtCursor: SECRET }), wire.final()],
      trailing: [wire.record({ type: 3 })],
      unknownEvents: [wire.record({ type: 1, target: 'novel', arguments: [SECRET] }), wire.says('Novel')],
      replay: [wire.chathub.receives(wire.says(), wire.final())],
    },
    {
      name: 'StreamHub',
      page: wire.CHAT_PAGE,
      opening: [wire.streamHub.sends(wire.chatRequest)],
      events: streamHubTurn,
      unknownEvents: [wire.item('novel', { requestId: 'r1', outcome: { category: 'Success' }, note: SECRET })],
      replay: [wire.streamHub.receives(...streamHubTurn)],
    },
    {
      name: 'the older site',
      page: wire.LEGACY_PAGE,
      opening: [wire.legacySend],
      events: wire.legacyReply,
      trailing: [wire.event('suggestedFollowups', { suggestions: [SECRET] })],
      unknownEvents: [wire.event('novel', { messageId: 'm1', note: SECRET })],
      replay: [wire.legacy.receives(...wire.legacyReply)],
    },
    taskTurn,
  ],
  selectors: {
    composer: {
      match: '<span id="m365-chat-editor-target-element"></span>',
      lookAlike: '<span role="textbox"></span>',
    },
    stop: {
      match: '<button><span class="fai-SendButton__stopIcon"></span></button>',
      lookAlike: '<button><span class="fai-SendButton__sendIcon"></span></button>',
    },
    reply: { match: '<div class="fai-CopilotMessage"></div>', lookAlike: '<div data-content="user-message"></div>' },
    loading: {
      match: '<div data-testid="loading-message"></div>',
      lookAlike: '<div data-testid="markdown-reply"></div>',
    },
    ended: {
      match: '<button data-testid="CopyButtonTestId"></button>',
      lookAlike: '<button aria-label="Copy"></button>',
    },
  },
} satisfies ProviderFixtures;
