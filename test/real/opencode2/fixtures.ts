import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { sessionPath } from '../../../lib/providers/opencode/site';
import { SECRET } from '../../support/scenario';
import { testWithModel } from '../support/fixtures';
import { INSTALL_TIMEOUT_MS } from '../support/install';
import type { Tool } from '../support/model';
import type { Program } from '../support/program';
import { ChatTab } from '../support/tab';
import { CREDENTIALS, callApi, PASSWORD, prepareOpenCode2 } from './server';

export const PROJECT = 'tide-tables';
export const COMPOSER = '[data-component=composer-editor]';
export const SHELL: Tool = ['shell', { command: `echo ${SECRET}` }];

export function subAgent(prompt: string, background = false): Tool {
  return ['subagent', { agent: 'general', description: 'An errand', prompt, background }];
}

export class OpenCode2Tab extends ChatTab {
  get sessionId(): string | undefined {
    return /ses_\w+/.exec(this.page.url())?.[0];
  }

  async signIn(): Promise<this> {
    await this.page.getByRole('button', { name: 'Use password' }).click();
    await this.page.locator('#server-connect-password').fill(PASSWORD);
    await this.page.keyboard.press('Enter');
    await this.page.locator(COMPOSER).waitFor();
    return this;
  }

  protected async submit(text: string): Promise<void> {
    await this.page.locator(COMPOSER).click();
    await this.page.keyboard.insertText(text);
    await Promise.all([this.page.waitForResponse(/\/prompt$/), this.page.keyboard.press('Enter')]);
  }
}

interface Fixtures {
  /** A new session's address on the running server. */
  address: string;
  /** That session, signed in, on a site that is watched. */
  tab: OpenCode2Tab;
}

export const test = testWithModel.extend<Fixtures, { opencode: Program }>({
  opencode: [
    async ({ model }, use) => {
      const opencode = await prepareOpenCode2(model.origin);
      await mkdir(join(opencode.home, PROJECT));
      await use(opencode);
      await opencode.remove();
    },
    { scope: 'worker', timeout: INSTALL_TIMEOUT_MS },
  ],
  address: async ({ opencode, model, toldByTabs }, use) => {
    await opencode.start();
    const { id } = await callApi(opencode, 'session', { location: { directory: join(opencode.home, PROJECT) } });
    await use(opencode.origin + sessionPath(opencode.origin, id));
    // The stream carries every session, so what is left running here would show in the next test.
    const active = await callApi(opencode, 'session/active').catch(() => undefined);
    if (!active || Object.keys(active).length > 0) await opencode.kill();
    model.hangUp();
    expect(toldByTabs.join()).not.toContain(CREDENTIALS.replaceAll('=', ''));
  },
  tab: async ({ turnwatch, opencode, address, model }, use) => {
    await turnwatch.addSite(opencode.origin, 'opencode');
    await use(await new OpenCode2Tab(await turnwatch.open(address), turnwatch, model).signIn());
  },
});
