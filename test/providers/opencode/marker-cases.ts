import { CHIP, COMPOSER, COMPOSER_2, dock, row, slot, submit, submit2 } from './markup';

const ANSWER = row('AssistantPart', slot('text-part-copy-wrapper'));

export default [
  ['a finished turn', ANSWER + COMPOSER, { turn: 'msg_1', running: false, ended: true, composer: true }],
  ['a running turn', ANSWER + submit('stop'), { running: true, ended: false }],
  ['a draft typed while it runs', row('Thinking') + submit('arrow-up'), { running: true }],
  ['a retry', row('Retry'), { running: true, failure: null }],
  ['a question', ANSWER + dock('question'), { running: false, ended: false, ask: 'question' }],
  ['an error', ANSWER + row('Error'), { ended: false, failure: 'provider' }],
  ["an older turn's error", row('Error') + row('UserMessage', '', 'msg_2'), { turn: 'msg_2', failure: null }],
  ['a stopped turn', ANSWER + row('TurnDivider'), { running: false, ended: false }],
  ["a sub-agent's page", slot('session-title-parent') + row('Thinking'), { running: false, composer: false }],
  [
    'a finished turn in version 2',
    ANSWER + COMPOSER_2 + submit2('arrow-up'),
    { running: false, ended: true, composer: true },
  ],
  ['a permission in version 2', ANSWER + dock('permission') + submit2('stop'), { running: true, ask: 'permission' }],
  [
    'answered cards that a hidden tab has not removed',
    `${ANSWER}<div inert>${dock('permission')}${dock('question')}</div>${COMPOSER_2}`,
    { ended: true, ask: null },
  ],
  ['background work in version 2', ANSWER + CHIP + COMPOSER_2, { running: false, ended: false }],
];
