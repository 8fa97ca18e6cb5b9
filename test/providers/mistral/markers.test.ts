import { JSDOM } from 'jsdom';
import { expect, test } from 'vitest';
import { markers } from '../../../lib/providers/mistral/markers';

const read = (html: string) => markers.read(new JSDOM(html).window.document);

const page = (inReply: string, inForm = '') =>
  `<div data-message-author-role="assistant">${inReply}</div><form><div class="ProseMirror"></div>${inForm}</form>`;
const REWRITE = '<button aria-label="Réécrire"><svg class="lucide-refresh-ccw"></svg></button>';

test('a finished reply is read in any language, also while it is read aloud', () => {
  expect(read(page(`${REWRITE}<button aria-label="Stop reading"></button>`))).toMatchObject({
    running: false,
    ended: true,
    composer: true,
  });
});

test('a running reply in another language is unreadable, not idle', () => {
  expect(read(page('', '<button aria-label="Stop generation"></button>'))).toMatchObject({
    running: true,
    composer: true,
  });
  expect(read(page('', '<button aria-label="Arrêter"></button>'))).toMatchObject({
    running: false,
    ended: false,
    composer: false,
  });
});
