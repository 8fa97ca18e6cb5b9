/** Each protocol on a site with no adapter. The maker's client must agree with Turnwatch on how each turn ended. */
import { createServer, type ServerResponse } from 'node:http';
import { expect } from '@playwright/test';
import { THREAD, TOOL, WIRES } from '../../providers/generic/protocols/wire';
import { SECRET } from '../../support/scenario';
import { test } from '../support/fixtures';
import { INSTALL_TIMEOUT_MS } from '../support/install';
import { expectOnly } from '../support/outcome';
import { listenOnLoopback } from '../support/program';
import { bundleClient, type ProtocolName } from './makers';
import { replierFor } from './servers';

const PAGE = `<!doctype html><html lang="en"><title>Chat</title><link rel="icon" href="data:,">
  <textarea></textarea> <button id="stop">Stop</button> <button id="approve" hidden>Approve</button> <output></output>
  <script type="module" src="/client.js"></script>`;

async function serveChat(script: string) {
  const calls: ServerResponse[] = [];
  const server = createServer((request, response) => {
    if (request.method === 'POST') request.resume().on('end', () => calls.push(response));
    else if (request.url === '/client.js') response.writeHead(200, { 'content-type': 'text/javascript' }).end(script);
    else response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
  });
  const nextCall = async () => {
    await expect.poll(() => calls.length, { message: 'a call from the client', intervals: [20] }).toBe(1);
    return calls.pop();
  };
  return { origin: await listenOnLoopback(server), nextCall, close: () => server.close().closeAllConnections() };
}

for (const [protocol, { endings, refusal }] of Object.entries(WIRES)) {
  test(protocol, async ({ turnwatch }) => {
    test.setTimeout(INSTALL_TIMEOUT_MS);
    const begin = await replierFor(protocol as ProtocolName);
    const { origin, nextCall, close } = await serveChat(await bundleClient(protocol as ProtocolName));
    await turnwatch.addSite(origin, 'generic');
    const page = await turnwatch.open(origin);
    const alerts = [];

    const visit = async (act) => {
      await turnwatch.show(page);
      await act();
      await turnwatch.hide(page);
    };
    const send = () =>
      visit(() =>
        page
          .locator('textarea')
          .fill(SECRET)
          .then(() => page.keyboard.press('Enter')),
      );
    const expectRow = (row, ...newAlerts) => {
      alerts.push(...newAlerts);
      return expectOnly(turnwatch, row, alerts);
    };
    const reply = async () => {
      const end = begin(await nextCall());
      await expectRow({ state: 'running', confidence: 'explicit', detail: null });
      return end;
    };
    const expectEnd = async (clientSays, row, ...newAlerts) => {
      await expect(page.locator('output')).toHaveText(clientSays);
      return expectRow(row, ...newAlerts);
    };
    const expectFinished = () =>
      expectEnd('stop', { state: 'completed', confidence: 'explicit', detail: null }, 'Finished');

    try {
      await test.step('a plain turn', async () => {
        await send();
        (await reply())('stop');
        const { providerName, threadId } = await expectFinished();
        expect(providerName).toBe(new URL(origin).host);
        expect(threadId === THREAD).toBe(protocol === 'ai-sdk' || protocol === 'ag-ui');
        expect((await turnwatch.snapshot()).levels).toEqual({ [origin]: 'protocol' });
      });

      await test.step('a tool loop', async () => {
        await send();
        (await reply())('tools');
        const { turnId } = await expectRow({ state: 'running', detail: 'using_tools' });
        (await reply())('stop');
        expect(await expectFinished()).toMatchObject({ turnId });
      });

      if (endings.approval) {
        await test.step('an approval', async () => {
          await send();
          (await reply())('approval');
          await expectRow({ state: 'waiting_for_user', reason: 'permission', askingTool: TOOL }, 'Needs you');
          await visit(() => page.click('#approve'));
          (await reply())('stop');
          await expectFinished();
        });
      }

      if (endings.limit) {
        await test.step('a cut at the output limit', async () => {
          await send();
          (await reply())('limit');
          await expectEnd('limit', { state: 'completed', detail: 'truncated' }, 'Finished');
        });
      }

      await test.step('an error inside the stream', async () => {
        await send();
        (await reply())('error');
        await expectEnd(/^error/, { state: 'blocked', reason: 'provider' }, 'Blocked');
      });

      await test.step('an abort', async () => {
        await send();
        await reply();
        await visit(() => page.click('#stop'));
        await expectEnd('aborted', { state: 'inactive', reason: 'stopped' });
      });

      await test.step('an error before the stream', async () => {
        await send();
        (await nextCall())
          .writeHead(refusal.status, { 'content-type': 'application/json' })
          .end(JSON.stringify(refusal.body));
        await expectEnd(/^error/, { state: 'blocked', reason: refusal.reason }, 'Blocked');
      });
    } finally {
      close();
    }
  });
}
