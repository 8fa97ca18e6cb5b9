import { writeFile } from 'node:fs/promises';
import { test as base, expect } from '../../browser/support/fixtures';
import { SECRET } from '../../support/scenario';
import { ScriptedModel } from './model';

/**
 * Every test of a real UI also shows that no `SECRET` left its tabs: the model puts one in all that it says.
 * A test that fails leaves the tabs' messages among its results.
 */
export const test = base.extend<{ toldByTabs: string[] }>({
  toldByTabs: [
    async ({ turnwatch }, use, testInfo) => {
      const told: string[] = [];
      const control = await turnwatch.control();
      await control.exposeFunction('overheard', (message: string) => told.push(message));
      await control.evaluate('chrome.runtime.onMessage.addListener((sent) => void overheard(JSON.stringify(sent)))');
      await use(told);
      if (testInfo.errors.length > 0) await writeFile(testInfo.outputPath('told-by-tabs.jsonl'), told.join('\n'));
      expect(told.filter((message) => message.includes(SECRET))).toEqual([]);
    },
    { auto: true },
  ],
});

/** For a UI whose server is started once, and so keeps one model for all its tests. */
export const testWithModel = test.extend<object, { model: ScriptedModel }>({
  model: [
    async ({ headless: _ }, use) => {
      const model = await new ScriptedModel().start();
      await use(model);
      model.close();
    },
    { scope: 'worker' },
  ],
});
