import { test as base } from '@playwright/test';
import { type StandInServer, startServer } from '../standins/server';
import { FirefoxTurnwatch } from './turnwatch';

export { expect } from '@playwright/test';

export interface FirefoxStage {
  turnwatch: FirefoxTurnwatch;
  server: StandInServer;
}

/** Firefox is slow to start, so one plays every test, and is cleared of tabs, data and stand-ins after each. */
export const test = base.extend<{ stage: FirefoxStage }, { shared: FirefoxStage }>({
  shared: [
    async ({ headless }, use) => {
      const server = await startServer();
      const turnwatch = new FirefoxTurnwatch({ port: server.port, headed: !headless });
      try {
        await use({ turnwatch: await turnwatch.launch(), server });
      } finally {
        await turnwatch.close();
        await server.close();
      }
    },
    { scope: 'worker' },
  ],
  stage: async ({ shared }, use) => {
    await use(shared);
    await shared.turnwatch.startOver();
    shared.server.unmountAll();
  },
});
