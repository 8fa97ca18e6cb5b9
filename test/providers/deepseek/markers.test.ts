import { JSDOM } from 'jsdom';
import { expect, test } from 'vitest';
import { markers } from '../../../lib/providers/deepseek/markers';

const read = (html: string) => markers.read(new JSDOM(html).window.document);

const control = (icon: string) => `<div role="button"><svg><path d="${icon}"></path></svg></div>`;
const [STOP, SEND] = [control('M2 4.88C2 3'), control('M8.3125 0.98')];
const row = (footer = '') =>
  `<div><div class="ds-message"><div class="ds-markdown"></div></div><div class="ds-flex">${footer}</div></div>`;
const ACTION = '<div role="button"></div>';

test('the icon tells running from idle', () => {
  expect(read(row(ACTION) + STOP)).toMatchObject({ running: true, ended: false, composer: true });
  expect(read(row(ACTION) + SEND)).toMatchObject({ running: false, ended: true, composer: true });
});

test('only the newest reply can end the turn, and not beside a possible Continue', () => {
  const maybeContinue = '<div class="ds-button--outlinedNeutral ds-button--capsule ds-button--s"></div>';
  expect(read(row(ACTION) + row() + SEND).ended).toBe(false);
  expect(read(`${row(ACTION)}<div><div class="ds-message"></div></div>${SEND}`).ended).toBe(false);
  expect(read(row(ACTION + maybeContinue) + SEND).ended).toBe(false);
});

test('a click anywhere on the stop control counts', () => {
  const controls = new JSDOM(STOP + SEND).window.document.querySelectorAll('[role="button"]');
  expect([...controls].map((each) => each.matches(markers.stopControl ?? ''))).toEqual([true, false]);
});
