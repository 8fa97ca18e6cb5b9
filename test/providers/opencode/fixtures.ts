import { type ProviderFixtures, SECRET } from '../../support/scenario';
import { asks } from './asks';
import { gaps } from './gaps';
import { CHIP, COMPOSER, COMPOSER_2, dock, row, slot, submit, submit2 } from './markup';
import { turns } from './turns';
import { plainTurn2, version2 } from './v2/scenarios';
import { connect, event, history, PAGE, ROOT, session, snapshot } from './wire';

const one = session();

const fixtures: ProviderFixtures = {
  scenarios: [...turns, ...asks, ...gaps, ...version2],
  plainTurns: [
    {
      name: 'event stream',
      page: PAGE,
      opening: [connect(one.created() + one.prompt() + one.busy())],
      events: [one.reply(), one.delta(), one.settled({ finish: 'stop' }), one.busy(), one.status({ type: 'idle' })],
      trailing: [one.of('session.idle'), one.prompt({ summary: { diffs: [] } })],
      unknownEvents: [
        event('session.pondered', { sessionID: ROOT, thought: SECRET }),
        one.status({ type: 'daydreaming' }),
        one.part({ id: 'prt_new', type: 'hologram', text: SECRET }),
      ],
      replay: [snapshot('/session/status', {}), history(one.ended({ finish: 'stop' }))],
    },
    plainTurn2,
  ],
  selectors: {
    composer2: { match: COMPOSER_2, lookAlike: COMPOSER },
    stop2: { match: submit2('stop'), lookAlike: submit2('arrow-up') },
    background2: { match: CHIP, lookAlike: '<div data-component="activity-ring" data-mark="busy"></div>' },
    composer1: { match: COMPOSER, lookAlike: '<div data-component="text-input"></div>' },
    stop1: { match: submit('stop'), lookAlike: submit('arrow-up') },
    row: { match: row('UserMessage'), lookAlike: '<div data-timeline-row="bottom-spacer"></div>' },
    working: { match: row('Thinking'), lookAlike: row('AssistantPart') },
    error: { match: row('Error'), lookAlike: row('Retry', '<div class="error-card"></div>') },
    copy: { match: slot('text-part-copy-wrapper'), lookAlike: slot('user-message-copy-wrapper') },
    permission: { match: dock('permission'), lookAlike: dock('question') },
    question: { match: dock('question'), lookAlike: dock('permission') },
    parentLink: { match: slot('session-title-parent'), lookAlike: slot('session-title-child') },
  },
};

export default fixtures;
