import { card, form } from './wire';

export default [
  ['an idle chat', form('arrow-up'), { running: false, ended: false, composer: true, ask: null }],
  ['a running turn', form('square'), { running: true, ask: null }],
  ['a permission card', form('square') + card('shield-question'), { running: true, ask: 'permission' }],
  ['the turn limit', form('square') + card('rotate-cw'), { ask: 'continue' }],
  ['an unfamiliar page', '<textarea></textarea>', { running: false, composer: false }],
];
