import { JSDOM } from 'jsdom';
import { expect, test } from 'vitest';
import { markers } from '../../../lib/providers/kimi/markers';

const read = (html: string) => markers.read(new JSDOM(html).window.document);

const reply = (inner = '') => `<div class="chat-content-item-assistant">${inner}</div>`;
const ACTIONS = '<div class="segment-assistant-actions"></div>';
const IDLE = '<div class="send-button-container disabled"></div>';

test('a chat and an agent task each have their stop control', () => {
  expect(read(`${reply()}<div class="send-button-container stop"></div>`).running).toBe(true);
  expect(read(`${reply(ACTIONS)}${IDLE}<button class="task-bar-stop"></button>`)).toMatchObject({
    running: true,
    ended: false,
  });
});

test('an idle composer alone is no end', () => {
  expect(read(reply() + IDLE)).toMatchObject({ running: false, ended: false, composer: true });
  expect(read(reply(ACTIONS) + IDLE).ended).toBe(true);
});
