import { test as base, expect } from '../../browser/support/fixtures';
import { SECRET } from '../../support/scenario';

/** Every test of a real UI also shows that no `SECRET` left its tabs. The model puts one in all that it says. */
export const test = base.extend<{ toldByTabs: string[] }>({
  toldByTabs: [
    async ({ turnwatch }, use) => {
      const told: string[] = [];
      const control = await turnwatch.control();
      await control.exposeFunction('overheard', (message: string) => told.push(message));
      await control.evaluate('chrome.runtime.onMessage.addListener((sent) => void overheard(JSON.stringify(sent)))');
      await use(told);
      expect(told.filter((message) => message.includes(SECRET))).toEqual([]);
    },
    { auto: true },
  ],
});
