import { expect } from '@playwright/test';
import type { Level } from '../../../lib/messages/signals';
import type { Turnwatch } from '../../browser/support/turnwatch';
import { SECRET } from '../../support/scenario';
import { testWithModel } from '../support/fixtures';
import { INSTALL_TIMEOUT_MS } from '../support/install';
import type { Program } from '../support/program';
import { ChatTab } from '../support/tab';

/** A UI that is sent to by Enter in its composer. */
export class ComposerTab extends ChatTab {
  composer = 'textarea';

  protected async submit(text: string): Promise<void> {
    await this.page.locator(this.composer).fill(`${text} ${SECRET}`);
    await this.page.keyboard.press('Enter');
  }
}

/** A test with the UI running, its site added with no product, and one tab of it. `composer` matches once it can be used. */
export function testOfUi(prepare: (modelOrigin: string) => Promise<Program>, composer: string) {
  return testWithModel.extend<{ tab: ComposerTab }, { ui: Program }>({
    ui: [
      async ({ model }, use) => {
        const ui = await prepare(model.origin);
        try {
          await ui.start();
          await use(ui);
        } finally {
          await ui.remove();
        }
      },
      { scope: 'worker', timeout: INSTALL_TIMEOUT_MS },
    ],
    tab: async ({ turnwatch, ui, model }, use) => {
      await turnwatch.grantHost(`${ui.origin}/*`);
      await turnwatch.request({ type: 'site.add', origin: ui.origin });
      const page = await turnwatch.open(ui.origin);
      await page.locator(composer).waitFor();
      const seen = await turnwatch.request({ type: 'site.recognise', tabId: turnwatch.tabId(page) });
      expect(seen, 'what the popup would offer').toEqual({ provider: null, looksLikeChat: true });
      await use(Object.assign(new ComposerTab(page, turnwatch, model), { composer }));
      model.hangUp();
    },
  });
}

/** The site's level is listed, it has no notice, and its report holds nothing of the chat. */
export async function expectReadAt(turnwatch: Turnwatch, level: Level): Promise<void> {
  const { levels, notices, threads } = await turnwatch.snapshot();
  const [row] = threads.filter(({ placeholder }) => !placeholder);
  expect({ levels, notices }).toEqual({ levels: { [row.site]: level }, notices: [] });
  expect(row).toMatchObject({ provider: 'generic', providerName: new URL(row.site).host });
  const { report } = await turnwatch.request({ type: 'thread.report', key: row.key });
  expect(JSON.parse(report).outline).not.toEqual([]);
  expect(report).not.toContain(SECRET);
}
