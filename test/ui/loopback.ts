/** Plain HTTP servers on ports of their own, as a self-hosted site or a webhook has. */
import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { test as base } from '../browser/support/fixtures';

/** Starts a server that lasts for the test, and returns its origin. */
export type Serve = (respond: RequestListener) => Promise<string>;

export const test = base.extend<{ serve: Serve }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  serve: async ({}, use) => {
    const servers: Server[] = [];
    await use(async (respond) => {
      const server = createServer(respond).listen(0, '127.0.0.1');
      servers.push(server);
      await once(server, 'listening');
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    });
    for (const server of servers) server.close().closeAllConnections();
  },
});
