/** What the markers make of pages saved from the live sites. The expectations are model-labelled. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { JSDOM } from 'jsdom';
import { expect, it } from 'vitest';
import { PROVIDERS } from '../support/providers';
import { CAPTURES } from './cases';

const RUNNING = { running: true, ended: false };
const ENDED = { running: false, ended: true };
const NEITHER = { running: false, ended: false };

const PAGES = {
  'chatgpt/dom/idle-new-client.html': { ...NEITHER, composer: true },
  'claude/dom/mid-reply.html': RUNNING,
  'claude/dom/finished.html': { ...ENDED, composer: true },
  'deepseek/dom/finished.html': { ...ENDED, composer: true },
  'gemini/dom/finished-2026-08.html': ENDED,
  'gemini/dom/finished-with-composer-2026-05.html': { ...ENDED, composer: true },
  'grok/dom/working.html': RUNNING,
  'grok/dom/finished.html': NEITHER,
  'grok/dom/composer-empty.html': { ...NEITHER, composer: true },
  'mistral/dom/finished.html': { ...ENDED, composer: true },
  'qwen/dom/finished.html': { ...ENDED, composer: true },
};

it('has an expectation for every saved page', () => {
  const saved = readdirSync(CAPTURES, { recursive: true }).map((name) => name.replaceAll('\\', '/'));
  expect(saved.filter((name) => /\/dom\/.*\.html$/.test(name)).sort()).toEqual(Object.keys(PAGES).sort());
});

it.each(Object.entries(PAGES))('reads %s', (name, expected) => {
  const { adapter } = PROVIDERS.find(({ id }) => name.startsWith(`${id}/`));
  const reading = adapter.markers.read(new JSDOM(readFileSync(join(CAPTURES, name))).window.document);
  expect(reading).toMatchObject(expected);
  expect(reading.ask || reading.failure || reading.stopped).toBeFalsy();
});
