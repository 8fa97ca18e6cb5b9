import { JSDOM } from 'jsdom';
import { expect, test } from 'vitest';
import { markers } from '../../../lib/providers/librechat/markers';

const read = (html: string) => markers.read(new JSDOM(html).window.document);

const COMPOSER = '<textarea data-testid="text-input"></textarea>';

test('the page says running, but never finished or failed', () => {
  expect(read(`${COMPOSER}<button data-testid="stop-generation-button"></button>`).running).toBe(true);
  expect(read(`${COMPOSER}<div role="alert"></div>`)).toEqual({
    turn: null,
    running: false,
    ended: false,
    composer: true,
  });
});
