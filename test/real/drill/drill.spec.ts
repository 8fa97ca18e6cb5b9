/** A sample of the change drill in a browser, behind real key presses. `test/drill` plays all of it in Node. */
import { execFileSync } from 'node:child_process';
import { cp, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { deserialize } from 'node:v8';
import { expect, test } from '@playwright/test';
import { adapterScript, SITES } from '../../../lib/providers/registry';
import { bundle } from '../../../modules/page-scripts/bundle';
import { CHROME_BUILD } from '../../../scripts/build-folder';
import { withTurnwatch } from '../../browser/support/fixtures';
import { Player, SELF_HOSTED_ORIGIN, type Stage } from '../../browser/support/player';
import type { Sample } from './sample';

const ROOT = resolve(import.meta.dirname, '../../..');
const ALERT_WITHIN_MS = 20_000;
/** A busy machine may be late. That counts against the figure, and fails nothing. */
const PATIENCE_MS = 45_000;
const POLL_MS = 1000;

/** A copy of the build in which no adapter knows any traffic or marker. */
async function buildRewritten(folder: string): Promise<string> {
  await cp(CHROME_BUILD, folder, { recursive: true });
  for (const { id } of SITES) {
    const script = await bundle(`
      import { offerAdapter } from ${JSON.stringify(join(ROOT, 'lib/page/handover.ts'))};
      import adapter from ${JSON.stringify(join(ROOT, `lib/providers/${id}/adapter.ts`))};
      offerAdapter({ site: adapter.site, traffic: () => ({}) });
    `);
    await writeFile(join(folder, adapterScript(id)), script);
  }
  return folder;
}

async function readSamples(file: string): Promise<Record<string, Sample[]>> {
  const command = ['node_modules/vitest/vitest.mjs', 'run', '-c', 'test/real/drill/vitest.config.ts'];
  execFileSync(process.execPath, command, { cwd: ROOT, env: { ...process.env, SAMPLE_FILE: file } });
  return deserialize(await readFile(file));
}

/** The sites wait for their alerts side by side, but only one at a time can make requests. */
function oneAtATime() {
  let last: Promise<unknown> = Promise.resolve();
  return <Result>(task: () => Promise<Result>): Promise<Result> => {
    const result = last.then(task);
    last = result.catch(() => {});
    return result;
  };
}

/** The self-hosted products play side by side, so each needs an origin of its own. */
function movedTo(origin: string, sample: Sample): Sample {
  const move = (url: string) => url.replace(SELF_HOSTED_ORIGIN, origin);
  const actions = sample.actions.map((action) => {
    if ('navigate' in action) return { navigate: move(action.navigate) };
    return 'http' in action ? { ...action, http: { ...action.http, url: move(action.http.url) } } : action;
  });
  return { ...sample, page: move(sample.page), actions };
}

async function play(stage: Stage, inTurn: ReturnType<typeof oneAtATime>, sample: Sample) {
  const { turnwatch } = stage;
  const { player, endedAt } = await inTurn(async () => {
    const player = await Player.open(stage, sample.page);
    await player.run(sample.actions.slice(0, -1));
    const endedAt = Date.now();
    await player.run(sample.actions.slice(-1));
    return { player, endedAt };
  });
  const outcome = { alertedAfterMs: Number.POSITIVE_INFINITY, isCompleted: false };
  const until = endedAt + (sample.alertsInNode ? PATIENCE_MS : ALERT_WITHIN_MS);
  while (outcome.alertedAfterMs === Number.POSITIVE_INFINITY && Date.now() < until) {
    await delay(POLL_MS);
    for (const { key, tabIds, state } of await turnwatch.rows()) {
      if (!tabIds.includes(turnwatch.tabId(player.page)) || state === 'running') continue;
      const { notifiedAt } = await turnwatch.request({ type: 'thread.explain', key });
      if (notifiedAt === null || notifiedAt < endedAt) continue;
      // The state above may still be that of the thread's last sample, if this one's whole turn came between the two reads.
      const alerted = (await turnwatch.rows()).find((row) => row.key === key);
      Object.assign(outcome, { alertedAfterMs: notifiedAt - endedAt, isCompleted: alerted.state === 'completed' });
    }
  }
  await inTurn(() => player.close());
  return outcome;
}

test('sites that were rewritten overnight still alert, and none falsely finishes', async ({ headless }, testInfo) => {
  test.setTimeout(10 * 60_000);
  const samples = await readSamples(testInfo.outputPath('sample'));
  const build = await buildRewritten(testInfo.outputPath('build'));
  const times: number[] = [];

  await withTurnwatch({ build, headed: !headless }, async (turnwatch, server) => {
    const inTurn = oneAtATime();
    const originOf = (id) => `https://${id}.test`;
    for (const { id, kind } of SITES) if (kind === 'self_hosted') await turnwatch.addSite(originOf(id), id);
    const playSite = async ({ id }) => {
      expect(samples[id], `the sample of ${id}`).not.toEqual([]);
      for (const sample of samples[id]) {
        const { alertedAfterMs, isCompleted } = await play(
          { turnwatch, server },
          inTurn,
          movedTo(originOf(id), sample),
        );
        times.push(alertedAfterMs);
        if (isCompleted) expect.soft(sample.isCompleted, `${id}: "${sample.name}" has finished`).toBe(true);
        if (sample.alertsInNode)
          expect.soft(alertedAfterMs, `${id}: "${sample.name}" alerts`).toBeLessThan(PATIENCE_MS);
      }
    };
    await Promise.all(SITES.map(playSite));
    const drifted = (await turnwatch.snapshot()).notices.flatMap((notice) =>
      notice.kind === 'drift' ? notice.provider : [],
    );
    expect(new Set(drifted), 'the sites that may have changed').toEqual(new Set(SITES.map(({ id }) => id)));
  });
  console.log(`${times.filter((time) => time <= ALERT_WITHIN_MS).length} of ${times.length} ends alerted within 20 s.`);
});
