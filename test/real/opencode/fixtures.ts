import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { SECRET } from '../../support/scenario';
import { testWithModel } from '../support/fixtures';
import { INSTALL_TIMEOUT_MS } from '../support/install';
import type { Tool } from '../support/model';
import type { Program } from '../support/program';
import { ChatTab } from '../support/tab';
import { prepareOpenCode, startOpenCode } from './server';

export const COMPOSER = '[data-component=prompt-input]';

export const BASH: Tool = ['bash', { command: `echo ${SECRET}`, description: 'Say a word' }];

const options = ['Tea', 'Coffee'].map((label) => ({ label, description: label }));
export const QUESTION: Tool = ['question', { questions: [{ question: SECRET, header: 'Drink', options }] }];

export function projectAddress(origin: string, folder: string): string {
  return `${origin}/${Buffer.from(folder).toString('base64url')}/session`;
}

/** Long, because a second Enter after one that was taken would stop the turn. */
const REPEAT_AFTER_MS = 10_000;

/**
 * The page ignores Enter until it has loaded its agents, and "New session" until it has the session's record. Nothing in
 * its markup says when that is, so the act is repeated until it has its effect.
 */
async function repeatUntil(effect: Promise<unknown>, act: () => Promise<unknown>): Promise<void> {
  const happened = effect.then(() => true);
  do await act();
  while (!(await Promise.race([happened, delay(REPEAT_AFTER_MS, false, { ref: false })])));
}

export class OpenCodeTab extends ChatTab {
  get sessionId(): string | undefined {
    return /ses_\w+/.exec(this.page.url())?.[0];
  }

  /**
   * Between events the page waits for a timer of 0 ms, which a hidden tab on a busy machine gets once a second or once a
   * minute. This holds such timers back, and returns the function that lets them run.
   */
  async fallBehind(): Promise<() => Promise<void>> {
    const held = await this.page.evaluateHandle(() => {
      const real = setTimeout;
      const waiting = [];
      globalThis.setTimeout = (work, ms, ...rest) => (ms === 0 ? -waiting.push(work) : real(work, ms, ...rest));
      return { real, waiting };
    });
    return () =>
      held.evaluate(({ real, waiting }) => {
        globalThis.setTimeout = real;
        for (const work of waiting) setTimeout(work);
      });
  }

  /**
   * Starts the server again, and waits for the page to reconnect by itself. The page's request for the stream is held until
   * the server is ready: one that arrives while it starts may never be answered, and the page would go on waiting.
   */
  async reconnectTo(server: Program, folder: string): Promise<void> {
    const stream = /\/global\/event/;
    let release = () => {};
    const isReady = new Promise<void>((resolve) => {
      release = resolve;
    });
    await this.page.route(stream, (route) => isReady.then(() => route.continue()));
    await startOpenCode(server, folder);
    const reconnected = this.page.waitForResponse(/\/session\/status\?/);
    release();
    await reconnected;
    await this.page.unroute(stream);
  }

  newSession(): Promise<void> {
    return this.visit((page) =>
      repeatUntil(page.waitForURL(/new-session/), () =>
        page.getByRole('button', { name: 'New session', exact: true }).click(),
      ),
    );
  }

  protected async submit(text: string): Promise<void> {
    const composer = this.page.locator(COMPOSER);
    await this.page.locator('[data-action=prompt-model]').waitFor();
    await composer.click();
    await this.page.keyboard.insertText(text);
    const posted = this.page.waitForRequest((request) => request.method() === 'POST');
    await Promise.all([this.page.waitForResponse(/prompt_async/), repeatUntil(posted, () => composer.press('Enter'))]);
    await this.page.waitForURL(/ses_/);
    await this.page.locator('[data-timeline-row]').first().waitFor({ state: 'attached' });
  }
}

interface Fixtures {
  /** A new project's folder. */
  folder: string;
  /** Its address on the running server. */
  project: string;
  /** Opens the project in a new tab, of a site that is watched. */
  openTab(): Promise<OpenCodeTab>;
  tab: OpenCodeTab;
}

export const test = testWithModel.extend<Fixtures, { opencode: Program }>({
  opencode: [
    async ({ model }, use) => {
      const opencode = await prepareOpenCode(model.origin);
      await use(opencode);
      await opencode.remove();
    },
    { scope: 'worker', timeout: INSTALL_TIMEOUT_MS },
  ],
  folder: async ({ opencode }, use) => use(await mkdtemp(join(opencode.home, 'project-'))),
  project: async ({ opencode, folder, model }, use) => {
    await startOpenCode(opencode, folder);
    await use(projectAddress(opencode.origin, folder));
    // The stream carries every project, so what is left running here would show in the next test.
    const dispose = `${opencode.origin}/instance/dispose?directory=${encodeURIComponent(folder)}`;
    await fetch(dispose, { method: 'POST', signal: AbortSignal.timeout(5000) }).catch(() => opencode.kill());
    model.hangUp();
  },
  openTab: async ({ turnwatch, opencode, project, model }, use) => {
    await turnwatch.addSite(opencode.origin, 'opencode');
    await use(async () => {
      const page = await turnwatch.open(project);
      await page.locator('[data-action=prompt-model]').waitFor();
      return new OpenCodeTab(page, turnwatch, model);
    });
  },
  tab: async ({ openTab }, use) => use(await openTab()),
});
