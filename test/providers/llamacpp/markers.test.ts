import { JSDOM } from 'jsdom';
import { expect, test } from 'vitest';
import { markers } from '../../../lib/providers/llamacpp/markers';
import { card, form } from './wire';

test.each([
  ['an idle chat', form('arrow-up'), { running: false, ended: false, composer: true, ask: null }],
  ['a running turn', form('square'), { running: true, ask: null }],
  ['a permission card', form('square') + card('shield-question'), { running: true, ask: 'permission' }],
  ['the turn limit', form('square') + card('rotate-cw'), { ask: 'continue' }],
  ['an unfamiliar page', '<textarea></textarea>', { running: false, composer: false }],
])('llamacpp reads %s', (_, html, reading) => {
  expect(markers.read(new JSDOM(html).window.document)).toMatchObject(reading);
});
