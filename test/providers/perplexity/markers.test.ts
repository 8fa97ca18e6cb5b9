import { JSDOM } from 'jsdom';
import { expect, test } from 'vitest';
import { markers } from '../../../lib/providers/perplexity/markers';
import { icon } from './fixtures';

const read = (html: string) => markers.read(new JSDOM(html).window.document);
const answer = (inside = '') => `<div class="prose" data-renderer="lm">${inside}</div>`;
const composer = (inside = '') => `<div data-ask-input-container="true">${inside}</div>`;
const COPY = icon('copy');
const STOP = icon('player-stop-filled');

test.each([
  ['a finished answer', answer() + COPY + composer(), { running: false, ended: true, composer: true }],
  ['a running answer', answer() + COPY + composer(STOP), { running: true, ended: false }],
  ['read-aloud', answer() + COPY + STOP + composer(), { running: false, ended: true }],
  ['an earlier answer’s copy button', answer() + COPY + answer(), { ended: false }],
  ['a code block’s copy button', answer(COPY), { ended: false }],
])('reads %s', (_name, html, reading) => {
  expect(read(html)).toMatchObject(reading);
});
