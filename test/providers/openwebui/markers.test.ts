import { JSDOM } from 'jsdom';
import { expect, test } from 'vitest';
import { markers } from '../../../lib/providers/openwebui/markers';

const read = (html: string) => markers.read(new JSDOM(html).window.document);

const page = (inReply: string, inForm = '') =>
  `<div id="message-a1">${inReply}</div><form id="message-input-container"><div id="chat-input"></div>${inForm}</form>`;

test('a reply runs, then ends', () => {
  expect(read(page('', '<button aria-label="Stop"></button>'))).toMatchObject({ turn: 'message-a1', running: true });
  expect(read(page('<button class="regenerate-response-button"></button>'))).toMatchObject({
    ended: true,
    composer: true,
  });
});

test('a stop button that is translated, or hidden by a draft, leaves the page unreadable', () => {
  expect(read(page(''))).toMatchObject({ running: false, ended: false, composer: false });
});
