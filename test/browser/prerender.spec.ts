/** Under Puppeteer, since Playwright's way of attaching switches prerendering off. */
import { expect, test } from '@playwright/test';
import puppeteer from 'puppeteer-core';
import { requireBrowser } from '../../scripts/browser/install';
import { CHROME_BUILD } from '../../scripts/build-folder';
import { sendHtml, startServer } from '../standins/server';
import { flags } from './support/session';

const RULES = '<script type="speculationrules">{ "prerender": [{ "urls": ["/c/second"] }] }</script>';
const PRERENDERED = '<script>onload = () => fetch("/prerendering/" + document.prerendering)</script>';

test('a prerendered page says nothing until it is shown', async () => {
  const server = await startServer();
  const requests = [];
  server.mount({
    hosts: ['chatgpt.com'],
    respond({ url: { pathname } }, response) {
      requests.push(pathname);
      sendHtml(response, pathname === '/c/first' ? RULES : PRERENDERED);
    },
  });
  const args = [...flags({ port: server.port }), '--no-sandbox'];
  const browser = await puppeteer.launch({
    executablePath: requireBrowser(),
    pipe: true,
    enableExtensions: true,
    args,
  });
  try {
    const id = await browser.installExtension(CHROME_BUILD);
    const welcome = await (
      await browser.waitForTarget((target) => target.url() === `chrome-extension://${id}/welcome.html`)
    ).page();
    const speaking = async () => {
      const { threads } = await welcome.evaluate(() => chrome.runtime.sendMessage({ type: 'snapshot' }));
      return threads.filter((row) => row.threadId && !row.needsReload).map((row) => row.threadId);
    };
    const page = await browser.newPage();
    await page.goto('https://chatgpt.com/c/first');
    await expect.poll(() => requests).toContain('/prerendering/true');
    await expect.poll(speaking).toEqual(['first']);
    await page.evaluate(() => location.assign('/c/second'));
    await expect.poll(speaking).toEqual(['second']);
    expect(requests).not.toContain('/prerendering/false');
  } finally {
    await browser.close();
    await server.close();
  }
});
