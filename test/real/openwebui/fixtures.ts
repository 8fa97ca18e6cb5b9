import { expect } from '@playwright/test';
import { testWithModel } from '../support/fixtures';
import { INSTALL_TIMEOUT_MS } from '../support/install';
import { listenOnLoopback, type Program } from '../support/program';
import { ChatTab } from '../support/tab';
import { createMcpServer } from './mcp-server';
import { Account, prepareOpenWebUI } from './server';

const COMPOSER = '#chat-input';

export class OpenWebUITab extends ChatTab {
  get chatId(): string | undefined {
    return /\/c\/([\w-]+)/.exec(this.page.url())?.[1];
  }

  newChat(): Promise<void> {
    return this.visit(async (page) => {
      await page.keyboard.press('ControlOrMeta+Shift+O');
      await page.waitForURL((url) => url.pathname === '/');
    });
  }

  /** Sends a prompt while a reply runs. The page keeps it until that reply ends. */
  queue(text: string): Promise<void> {
    return this.visit(() => this.#type(text));
  }

  protected async submit(text: string): Promise<void> {
    await Promise.all([this.page.waitForResponse(/\/api\/chat\/completions$/), this.#type(text)]);
    if (!this.page.url().includes('temporary-chat')) await this.page.waitForURL(/\/c\//);
  }

  async #type(text: string): Promise<void> {
    await this.page.locator(COMPOSER).fill(text);
    await this.page.keyboard.press('Enter');
  }
}

interface Fixtures {
  /** Opens this address in a new tab, of a site that is watched. */
  openTab(path?: string, settings?: Parameters<Account['configure']>[0]): Promise<OpenWebUITab>;
  tab: OpenWebUITab;
}

export const test = testWithModel.extend<Fixtures, { openwebui: Program; account: Account }>({
  openwebui: [
    async ({ model }, use) => {
      const openwebui = await prepareOpenWebUI(model.origin);
      await use(openwebui);
      await openwebui.remove();
    },
    { scope: 'worker', timeout: INSTALL_TIMEOUT_MS },
  ],
  account: [
    async ({ openwebui }, use) => {
      const mcp = createMcpServer();
      try {
        await openwebui.start();
        const account = await Account.signIn(openwebui.origin);
        await account.addAskingTool();
        await account.addMcpServer('forms', await listenOnLoopback(mcp));
        await use(account);
      } finally {
        mcp.close();
      }
    },
    { scope: 'worker', timeout: INSTALL_TIMEOUT_MS },
  ],
  openTab: async ({ turnwatch, account, model, toldByTabs }, use) => {
    await turnwatch.addSite(account.origin, 'openwebui');
    await use(async (path = '/', settings = {}) => {
      await account.configure(settings);
      const page = await turnwatch.open('about:blank');
      await page.addInitScript((token) => localStorage.setItem('token', token), account.token);
      await page.goto(account.origin + path);
      await page.locator(COMPOSER).waitFor();
      // A prompt sent before the page has selected its tools would go without them.
      if (settings.tools) await page.getByLabel('Available Tools').waitFor();
      return new OpenWebUITab(page, turnwatch, model);
    });
    model.hangUp();
    expect(toldByTabs.join()).not.toContain(account.token);
  },
  tab: async ({ openTab }, use) => use(await openTab()),
});
