import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect } from '@playwright/test';
import { sessionPath } from '../../lib/providers/opencode/site';
import { listenOnLoopback } from '../real/support/program';
import { needsTmux, testWith } from './support/fixtures';
import { opencode } from './support/programs/opencode';
import * as story from './support/stories';

const test = testWith(opencode);
needsTmux();

async function freeOrigin(): Promise<string> {
  const probe = createServer();
  const origin = await listenOnLoopback(probe);
  await once(probe.close(), 'close');
  return origin;
}

test('each way that a turn can go', async ({ desk, inbox }) => {
  const scene = { desk, inbox, session: await desk.open().ready() };
  const first = await story.plainTurn(scene);
  await inbox.shows({ title: 'A scripted title' });
  await story.approval(scene);
  await story.refusal(scene);
  await story.question(scene);
  await story.interruption(scene);
  await story.failures(scene);
  await story.awaitedSubAgent(scene);
  await story.compaction(scene);
  const session = await story.clearAndResume(scene, first);
  await story.expectNoText(scene);
  await story.quitInMidTurn({ ...scene, session });
});

test('a session that a tab carries too is one row, with one alert', async ({ desk, inbox }) => {
  const origin = await freeOrigin();
  const session = await desk.open(['--port', new URL(origin).port]).ready();
  const scene = { desk, inbox, session };
  const { threadId } = await story.plainTurn(scene);
  const { turnwatch } = inbox;
  await turnwatch.addSite(origin, 'opencode');
  const page = await turnwatch.open(origin + sessionPath(origin, threadId));
  await page.getByText('Done with').waitFor();
  await turnwatch.hide(page);
  await story.approval(scene);
  await turnwatch.settle(page);
  await inbox.shows({ threadId, state: 'completed', url: page.url() });
  expect(await turnwatch.rows()).toHaveLength(1);
});

test('two sessions, their panes, and a crash', ({ desk, inbox }) => story.crashOfOneOfTwo(desk, inbox));
