/** Makes the pictures in docs/images: builds the extension, uses the stand-ins and photographs each view. */
import { mkdir } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import sharp from 'sharp';
import buildExtension from '../test/browser/support/build';
import { type CompanionStage, withCompanion } from '../test/companion/browser';
import { StandInAgent } from '../test/companion/stand-in-agent';
import { InboxPage, POPUP_SIZE } from '../test/ui/inbox-page';
import { MIXED, showMixed } from '../test/ui/scene';

type Scheme = 'light' | 'dark';

const SCALE = 2;
const STORE_SIZE = { width: 1280, height: 800 };
const CHATS = [MIXED[0], MIXED[2], MIXED[3], MIXED[6], MIXED[7], MIXED[8]];
const AGENTS = [
  { title: 'Upgrade the payment client', project: 'checkout', state: 'running', step: () => {} },
  {
    title: 'Fix the broken anchors',
    project: 'docs',
    state: 'completed',
    step: (agent: StandInAgent) => agent.finish(),
  },
  {
    title: 'Migrate the billing tables',
    project: 'billing',
    state: 'waiting_for_user',
    step: (agent: StandInAgent) => agent.askPermission(),
  },
] as const;

const CAPTIONS = {
  popup: ['Know which one needs you', 'Your AI chats and terminal agents in one list, most urgent first.'],
  why: ['Every state explains itself', 'When it cannot tell, it says so. Silence never counts as finished.'],
  history: ['See where the time went', 'Seven days of turns, kept in your browser. No prompt or answer is stored.'],
  options: ['Choose what interrupts you', 'By kind, by site and by the hour.'],
};

async function showAgents({ turnwatch, home }: CompanionStage): Promise<void> {
  for (const { title, project, state, step } of AGENTS) {
    const agent = new StandInAgent(home, title, project);
    agent.send();
    await turnwatch.expectRow({ title, state: 'running' });
    step(agent);
    await turnwatch.expectRow({ title, state });
  }
}

async function photograph(page: Page, colorScheme: Scheme): Promise<Buffer> {
  await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
  await page.mouse.move(0, 0);
  await page.evaluate('document.activeElement.blur()');
  const { width, height } = page.viewportSize() ?? POPUP_SIZE;
  const drawn = (await page.locator('body').boundingBox())?.height ?? height;
  const clip = {
    x: 0,
    y: Number(await page.evaluate('scrollY')),
    width,
    height: Math.min(height, drawn),
    scale: SCALE,
  };
  const { data } = await (await page.context().newCDPSession(page)).send('Page.captureScreenshot', { clip });
  return Buffer.from(data, 'base64');
}

function storePage(picture: Buffer, [heading, text]: string[], scheme: Scheme): string {
  return `<body style="color-scheme: ${scheme}; margin: 0; height: 100vh; display: flex; gap: 64px; padding: 0 72px;
      align-items: center; justify-content: center; font: 24px/1.4 system-ui, sans-serif;
      background: light-dark(#efedff, #14131f); color: light-dark(#1b1c22, #ececf1)">
    <div style="flex: 0 1 460px"><h1 style="font-size: 44px; line-height: 1.15; margin: 0">${heading}</h1><p>${text}</p></div>
    <img src="data:image/png;base64,${picture.toString('base64')}" style="max-width: 720px; max-height: 700px;
      border-radius: 14px; box-shadow: 0 0 0 1px #8884, 0 16px 48px #0003">`;
}

await buildExtension();
await mkdir('docs/images/store', { recursive: true });
await withCompanion({ args: ['--disable-lcd-text', '--hide-scrollbars'] }, async (stage) => {
  const { turnwatch } = stage;

  /** Once as it is, for the docs, and once with a caption, at the size and without the alpha that Chrome's store asks. */
  async function save(page: Page, name: keyof typeof CAPTIONS, scheme: Scheme): Promise<void> {
    const picture = await photograph(page, scheme);
    await sharp(picture).png({ palette: true, dither: 0 }).toFile(`docs/images/${name}.png`);
    const canvas = await turnwatch.open('about:blank');
    await canvas.setViewportSize(STORE_SIZE);
    await canvas.setContent(storePage(picture, CAPTIONS[name], scheme));
    const framed = sharp(await canvas.screenshot()).removeAlpha();
    await framed.png({ compressionLevel: 9 }).toFile(`docs/images/store/${name}.png`);
    await canvas.close();
    await turnwatch.show(page);
  }

  await showMixed(stage, CHATS);
  await showAgents(stage);
  const inbox = await InboxPage.open(turnwatch);
  await inbox.titles.nth(CHATS.length + AGENTS.length - 1).waitFor();
  await save(inbox.page, 'popup', 'light');

  await inbox.act(MIXED[8].title, 'Why?');
  await inbox.page.getByText('The connection closed').waitFor();
  await save(inbox.page, 'why', 'dark');

  await inbox.button('History').click();
  await inbox.page.getByText('today').waitFor();
  await save(inbox.page, 'history', 'light');

  await turnwatch.addSite('http://localhost:4096', 'opencode');
  const options = await turnwatch.openExtensionPage('options.html');
  await options.setViewportSize({ width: 960, height: 880 });
  await options.getByText('Built in').waitFor();
  await options.evaluate(`document.getElementById('alerts').scrollIntoView({ behavior: 'instant' })`);
  await save(options, 'options', 'light');
});
