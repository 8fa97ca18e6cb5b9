import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test as base } from '../support/fixtures';
import { INSTALL_TIMEOUT_MS, installFromConda } from '../support/install';
import { ScriptedModel } from '../support/model';
import { Program } from '../support/program';
import { ChatTab } from '../support/tab';
import { tinyModel } from './tiny-model';

export const LLAMA_CPP = { name: 'llama.cpp', version: '9222' };

export class LlamaTab extends ChatTab {
  get chatId(): string | undefined {
    return /#\/chat\/(.+)/.exec(this.page.url())?.[1];
  }

  newChat(): Promise<void> {
    return this.visit(async (page) => {
      await page.keyboard.press('Control+Shift+O');
      await page.waitForURL((url) => !url.hash.includes('/chat/'));
    });
  }

  /** If the tab is hidden while the dialog fades, its overlay stays for good. */
  closeDialog(): Promise<void> {
    return this.visit(async (page) => {
      await page.getByRole('button', { name: 'Close', exact: true }).last().click();
      await page.locator('[data-alert-dialog-overlay]').waitFor({ state: 'detached' });
    });
  }

  /** Changes the UI's own settings. */
  async configure(settings: Record<string, unknown>): Promise<void> {
    await this.page.evaluate((settings) => {
      const saved = JSON.parse(localStorage.getItem('LlamaUi.config') ?? '{}');
      localStorage.setItem('LlamaUi.config', JSON.stringify({ ...saved, ...settings }));
      localStorage.setItem('LlamaUi.userOverrides', JSON.stringify(Object.keys(settings)));
    }, settings);
    await this.reload('textarea');
  }

  protected async submit(text: string): Promise<void> {
    await this.page.locator('textarea').fill(text);
    await this.page.locator('button[type=submit]:enabled').click();
    await this.page.waitForURL(/#\/chat\//);
  }
}

interface Fixtures {
  /** The real UI and tools, with the chat completions played by the test. */
  model: ScriptedModel;
  /** Opens the UI at this address, on a site that is watched. */
  openTab(address: string): Promise<LlamaTab>;
  /** A tab with `model` behind it. */
  tab: LlamaTab;
}

async function prepareLlamaServer(): Promise<Program> {
  const command = join(installFromConda(LLAMA_CPP), 'llama-server');
  const model = '--model tiny.gguf --chat-template chatml --ctx-size 2048 --predict 30 --threads 1';
  const server = await Program.prepare((port) => ({
    command,
    args: `--offline --host 127.0.0.1 --port ${port} --tools get_datetime ${model}`.split(' '),
    healthPath: '/health',
  }));
  await writeFile(join(server.home, 'tiny.gguf'), tinyModel());
  return server;
}

export const test = base.extend<Fixtures, { llama: Program }>({
  llama: [
    async ({ headless: _ }, use) => {
      const llama = await prepareLlamaServer();
      await use(llama);
      await llama.remove();
    },
    { scope: 'worker', timeout: INSTALL_TIMEOUT_MS },
  ],
  model: async ({ llama }, use) => {
    await llama.start();
    const model = await new ScriptedModel(llama.origin).start();
    await use(model);
    model.close();
  },
  openTab: ({ turnwatch, model }, use) =>
    use(async (address) => {
      await turnwatch.addSite(new URL(address).origin, 'llamacpp');
      const page = await turnwatch.open(address);
      await page.locator('textarea').waitFor();
      return new LlamaTab(page, turnwatch, model);
    }),
  tab: async ({ openTab, model }, use) => use(await openTab(model.origin)),
});
