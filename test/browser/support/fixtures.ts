import { test as base } from '@playwright/test';
import { type StandInServer, startServer } from '../../standins/server';
import type { BrowserOptions } from './browser';
import type { Stage } from './player';
import { Turnwatch } from './turnwatch';

export { expect } from '@playwright/test';

type LaunchOptions = Omit<BrowserOptions, 'port'>;

export async function withTurnwatch(
  options: LaunchOptions,
  use: (turnwatch: Turnwatch, server: StandInServer) => Promise<void>,
): Promise<void> {
  const server = await startServer();
  const turnwatch = new Turnwatch({ ...options, port: server.port });
  try {
    await use(await turnwatch.launch(), server);
  } finally {
    await turnwatch.close();
    await server.close();
  }
}

interface Fixtures {
  /** Set with `test.use({ browserOptions: { … } })`. */
  browserOptions: LaunchOptions;
  /** Both of the below, for `play`. */
  stage: Stage;
  /** A new browser and profile for each test. */
  turnwatch: Turnwatch;
  /** Where every `https://` address leads. `server.mount(standIn)` puts a site there. */
  server: StandInServer;
}

export const test = base.extend<Fixtures>({
  browserOptions: [{}, { option: true }],
  stage: ({ browserOptions, headless }, use) =>
    withTurnwatch({ headed: !headless, ...browserOptions }, (turnwatch, server) => use({ turnwatch, server })),
  turnwatch: ({ stage }, use) => use(stage.turnwatch),
  server: ({ stage }, use) => use(stage.server),
});

/** For many short stories: one browser plays them all, and is cleared of tabs, data and stand-ins after each. */
export const testInSharedBrowser = base.extend<{ stage: Stage }, { shared: Stage }>({
  shared: [
    ({ headless }, use) => withTurnwatch({ headed: !headless }, (turnwatch, server) => use({ turnwatch, server })),
    { scope: 'worker' },
  ],
  stage: async ({ shared }, use) => {
    await use(shared);
    await shared.turnwatch.startOver();
    shared.server.unmountAll();
  },
});
