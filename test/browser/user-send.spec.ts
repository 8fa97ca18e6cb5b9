/** Which keys and clicks are a send, on a site with no adapter. Every one of these pages streams a reply when asked. */
import type { Page } from '@playwright/test';
import { type StandInResponse, sendHtml } from '../standins/server';
import { sseEvent } from '../support/story';
import { expect, testInSharedBrowser as test } from './support/fixtures';
import type { Stage } from './support/player';

const ORIGIN = 'https://any.test';
const chunk = (delta: object, finish_reason: string | null) =>
  sseEvent({ object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason }] });
const REPLY = `${chunk({ content: 'Hello' }, null)}${chunk({}, 'stop')}data: [DONE]\n\n`;
/** Longer than a page is otherwise given to empty its composer. */
const SLOW_REPLY_MS = 6000;

/** `send(field)` empties the field a moment after it has made its request, as frameworks do. */
const SCRIPT = `<script>
  async function send(field, clear = () => (field.isContentEditable ? (field.innerHTML = '<p><br></p>') : (field.value = ''))) {
    const response = fetch('/reply', { method: 'POST', body: '{}' });
    await new Promise((resolve) => setTimeout(resolve, 20));
    clear();
    await (await response).text();
    top.document.title = 'Replied';
  }
  function onEnter(event, clear) {
    if (event.key !== 'Enter' && event.keyCode !== 229) return;
    event.preventDefault();
    send(event.target, clear);
  }
</script>`;
const FIELD = 'id="field" onkeydown="onEnter(event)"';
const TEXTAREA = `<textarea ${FIELD}></textarea>`;

async function open(
  { turnwatch, server }: Stage,
  html: string,
  onFeed?: (feed: StandInResponse) => void,
): Promise<Page> {
  server.mount({
    hosts: ['any.test'],
    respond({ url }, response) {
      if (url.pathname === '/reply') response.writeHead(200, { 'content-type': 'text/event-stream' }).end(REPLY);
      else if (url.pathname === '/slow') setTimeout(() => sendHtml(response), SLOW_REPLY_MS);
      else if (url.pathname === '/feed') onFeed?.(response.writeHead(200, { 'content-type': 'text/event-stream' }));
      else sendHtml(response, `<!doctype html>${SCRIPT}${url.pathname === '/frame' ? TEXTAREA : html}`);
    },
  });
  await turnwatch.addSite(ORIGIN, 'generic');
  return turnwatch.open(`${ORIGIN}/`);
}

async function pressEnter(page: Page, key = 'Enter'): Promise<void> {
  const scope = page.frames().length > 1 ? page.frameLocator('iframe') : page;
  await scope.locator('#field').pressSequentially('안녕');
  await page.keyboard.press(key);
}

async function click(page: Page): Promise<void> {
  await page.locator('#field').pressSequentially('Hi');
  await page.locator('#button').click();
}

async function confirmComposition(page: Page): Promise<void> {
  await page.locator('#field').focus();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
  await devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
}

async function forgeEnter(page: Page): Promise<void> {
  await page.locator('#field').fill('Hi');
  await page.locator('#field').dispatchEvent('keydown', { key: 'Enter' });
}

const SHADOW = `<div id="host"></div><script>host.attachShadow({ mode: 'open' }).innerHTML = '${TEXTAREA}'</script>`;
const SENDS = {
  'Enter in a textarea': [TEXTAREA, pressEnter],
  'Enter in a text input': [`<input ${FIELD}>`, pressEnter],
  'Enter that submits a form': [
    '<form onsubmit="send(field); return false"><input id="field"><button hidden></button></form>',
    pressEnter,
  ],
  'Shift+Enter where it sends': [TEXTAREA, (page: Page) => pressEnter(page, 'Shift+Enter')],
  'Enter in a rich editor': [`<div contenteditable ${FIELD}></div>`, pressEnter],
  'Enter in a shadow root': [SHADOW, pressEnter],
  'Enter in a composer that is then replaced': [
    '<textarea id="field" onkeydown="onEnter(event, () => this.remove())"></textarea>',
    pressEnter,
  ],
  'Enter in a same-origin frame': ['<iframe src="/frame"></iframe>', pressEnter],
  'Enter in a srcdoc frame': [
    `<iframe srcdoc="${(SCRIPT + TEXTAREA).replaceAll('&', '&amp;').replaceAll('"', '&quot;')}"></iframe>`,
    pressEnter,
  ],
  'a click on an icon beside the composer': [`${TEXTAREA}<span id="button" onclick="send(field)">➤</span>`, click],
} as const;

const NO_SENDS = {
  'Enter in a search box': [`<input type="search" ${FIELD}>`, pressEnter],
  'Enter in a search form': [`<form role="search">${TEXTAREA}</form>`, pressEnter],
  'Enter in a picker': [`<input role="combobox" ${FIELD}>`, pressEnter],
  'a line break in a draft that the editor then deletes': [
    `<textarea id="field" onkeydown="event.key === 'Backspace' && (event.preventDefault(), send(this))"></textarea>`,
    (page: Page) => pressEnter(page, 'Shift+Enter').then(() => page.keyboard.press('Backspace')),
  ],
  'Enter in a login form': [`<form><input ${FIELD}><input type="password"></form>`, pressEnter],
  'Enter that confirms an input method': [TEXTAREA, confirmComposition],
  'Enter that a script made': [TEXTAREA, forgeEnter],
  'Enter that leaves the text there': [
    '<textarea id="field" onkeydown="onEnter(event, () => {})"></textarea>',
    pressEnter,
  ],
  'a click far from the composer': [
    `${TEXTAREA}<p style="height: 300px"></p><button id="button" onclick="send(field)">New</button>`,
    click,
  ],
} as const;

for (const [name, [html, act]] of Object.entries(SENDS)) {
  test(`${name} is a send`, async ({ stage }) => {
    await act(await open(stage, html));
    await stage.turnwatch.expectRow({ provider: 'generic', state: 'completed', url: `${ORIGIN}/` });
  });
}

test('Enter in a form that is reset only by its slow reply is a send', async ({ stage }) => {
  const onSubmit = `fetch('/slow', { method: 'POST' }).then((reply) => reply.text()).then(() => this.reset()); return false`;
  await pressEnter(await open(stage, `<form onsubmit="${onSubmit}"><input id="field"></form>`));
  await stage.turnwatch.expectRow({ state: 'stalled', reason: 'went_quiet' }, { timeout: 30_000 });
});

const FEED_READERS = {
  'a reader': `fetch('/feed').then(async ({ body }) => { for (const reader = body.getReader(); !(await reader.read()).done; ); })`,
  'a pipe': `fetch('/feed').then(async ({ body }) => { for await (const text of body.pipeThrough(new TextDecoderStream())); })`,
  XHR: `const xhr = new XMLHttpRequest(); xhr.open('GET', '/feed'); xhr.send()`,
};

for (const [name, script] of Object.entries(FEED_READERS)) {
  test(`a reply on a stream that ${name} had open before the send is activity`, async ({ stage }) => {
    const feeds: StandInResponse[] = [];
    const composer = `<textarea id="field" onkeydown="event.key === 'Enter' && setTimeout(() => (this.value = ''))"></textarea>`;
    const page = await open(stage, `${composer}<script>${script}</script>`, (feed) => feeds.push(feed));
    await expect.poll(() => feeds.length).toBe(1);
    await pressEnter(page);
    // The page makes no request for this send, so only the feed can open a turn.
    await expect(async () => {
      feeds[0]?.write(sseEvent({ piece: 'text' }));
      expect(await stage.turnwatch.rows()).toMatchObject([{ state: 'running' }]);
    }).toPass({ intervals: [100] });
  });
}

for (const [name, [html, act]] of Object.entries(NO_SENDS)) {
  test(`${name} is no send`, async ({ stage }) => {
    const page = await open(stage, html);
    await act(page);
    await expect(page).toHaveTitle('Replied');
    // The page's timers fire in order, so the runtime has looked at the composer again by the time this one does.
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 200)));
    await stage.turnwatch.settle(page);
    expect(await stage.turnwatch.rows()).toEqual([]);
  });
}
