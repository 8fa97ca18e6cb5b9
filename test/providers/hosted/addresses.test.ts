import { expect, it } from 'vitest';
import { PROVIDERS } from '../../support/providers';
import type { Step } from '../../support/scenario';
import { simulate } from '../../support/simulate';
import * as aistudio from '../aistudio/wire';
import * as copilot from '../copilot/wire';
import * as gemini from '../gemini/wire';
import * as grok from '../grok/wire';
import * as perplexity from '../perplexity/wire';

const UUID = '31000000-0000-4000-8000-000000000001';

const adapterAt = (url: string) =>
  PROVIDERS.find(({ adapter }) => adapter.site.hosts.includes(new URL(url).host)).adapter;

/** The link of the one row, after these steps and a move to the site's home. */
async function linkAfter(page: string, ...steps: Step[]) {
  const { rows } = await simulate(adapterAt(page), { name: page, page, steps: [...steps, { navigate: '/' }] });
  expect(rows).toHaveLength(1);
  return rows[0].url;
}

it.each([
  [`https://gemini.google.com/u/1/spark/chat/${gemini.CHAT}`, gemini.CHAT],
  ['https://gemini.google.com/spark/tasks', null],
  [`https://gemini.google.com/notebook/${UUID}`, null],
  [`https://www.perplexity.ai/computer/tasks/${UUID}?view=thread`, UUID],
  ['https://www.perplexity.ai/computer/tasks', null],
  [`https://grok.com/project/p1?chat=${UUID}`, UUID],
  ['https://grok.com/project/p1', null],
  [`https://copilot.com/chat/agent/T_1.a.b/conversation/${UUID}`, UUID],
  ['https://copilot.com/chat/agent/T_1.a.b', null],
  ['https://chat.qwen.ai/c/guest', null],
  [`https://chat.qwen.ai/p/${UUID}`, null],
  ['https://www.kimi.com/chat/history', null],
  [`https://chat.mistral.ai/work/chats/${UUID}`, UUID],
])('%s shows thread %s', (url, threadId) => {
  expect(adapterAt(url).site.locate(new URL(url)).threadId).toBe(threadId);
});

it.each([
  [`https://gemini.google.com/spark/chat/${gemini.CHAT}`, gemini.turnEndingIn('r_1', gemini.answer)],
  [`https://gemini.google.com/app/${gemini.CHAT}?authuser=2`, gemini.turnEndingIn('r_1', gemini.answer)],
  [`${aistudio.PROMPT_PAGE}?authuser=2`, aistudio.generate('[[', 'hold')],
  [`https://www.perplexity.ai/computer/tasks/${perplexity.SLUG}`, perplexity.ask(perplexity.work, 'hold')],
  [`https://grok.com/project/p1?chat=${grok.CHAT}`, grok.prompt()],
  [`https://copilot.com/chat/agent/T_1.a/conversation/${copilot.CHAT}`, copilot.chathub.sends(copilot.chat)],
])('%s stays the link of its thread', async (page, send) => {
  expect(await linkAfter(page, send)).toBe(page);
});

it('links to a Computer task that was never shown', async () => {
  const ask = perplexity.ask(perplexity.event({ display_model: 'pplx_asi' }), 'hold');
  expect(await linkAfter(`${perplexity.HOME}computer`, ask)).toBe(
    `${perplexity.HOME}computer/tasks/${perplexity.SLUG}`,
  );
});

it('links to a new chat with an agent that was left before it had an address', async () => {
  const agent = 'https://copilot.com/chat/agent/T_1.a';
  expect(await linkAfter(agent, copilot.chathub.sends(copilot.chat))).toBe(`${agent}/conversation/${copilot.CHAT}`);
});

it('takes a Google account from its number, and never from an email address', () => {
  const { site } = adapterAt(gemini.NEW_CHAT);
  const byEmail = new URL(`${gemini.CHAT_PAGE}?authuser=someone%40example.com`);
  expect(site.account(new URL(`${gemini.CHAT_PAGE}?authuser=2`))).toBe('u/2');
  expect([site.account(byEmail), site.threadPath('1f', byEmail)]).toEqual([null, '/app/1f']);
});

it.each([
  ['Qwen Studio', null],
  ['Tide tables - Qwen Studio', 'Tide tables'],
])('reads the title %s as %s', (documentTitle, title) => {
  expect(adapterAt('https://chat.qwen.ai').site.title(documentTitle)).toBe(title);
});
