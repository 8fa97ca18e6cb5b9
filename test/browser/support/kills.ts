import { setTimeout as delay } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { seededRandom } from '../../support/splits';
import { chatsOn } from './chats';
import type { Stage } from './player';
import { POLLING } from './turnwatch';

const ENDS = [
  ['Finished', (turn) => turn.finish()],
  ['Needs you', (turn) => turn.ask('question')],
  ['Blocked', (turn) => turn.fail('provider')],
] as const;

/** A kill takes some milliseconds to arrive, so an end sent within this time of its start falls on either side. */
const WINDOW_MS = 40;

/** Ends that many turns, and kills the worker around each end: at a seeded moment, or exactly beside the notifying. */
export async function endTurnsUnderFire(stage: Stage, count: number): Promise<void> {
  const { turnwatch } = stage;
  const chats = chatsOn(stage);
  const random = seededRandom(1225);
  const page = await turnwatch.open(chats.site.preload(2));
  for (let round = 0; round < count; round++) {
    const { turn } = await chats.send(page);
    expect(await turnwatch.notifications()).toEqual([]);
    const before = (await turnwatch.alerts()).length;
    const [kind, end] = ENDS[Math.floor(random() * ENDS.length)];
    const hang = (['before notifying', 'after notifying'] as const)[round % 5];
    if (hang) {
      await turnwatch.orderRecorder({ hang });
      end(turn);
      await (await turnwatch.control()).evaluate(() => harness.hung());
      await turnwatch.killWorker();
    } else {
      const [endAt, killAt] = [random() * WINDOW_MS, random() * WINDOW_MS];
      await Promise.all([delay(endAt).then(() => end(turn)), delay(killAt).then(() => turnwatch.killWorker())]);
    }
    // Nothing of the test's wakes the worker until the notification is there.
    const listed = async () =>
      Object.keys(await (await turnwatch.control()).evaluate(() => chrome.notifications.getAll()));
    await expect.poll(listed, { ...POLLING, message: `round ${round}` }).toHaveLength(1);
    await turnwatch.settle(page);
    // A worker that dies just as the browser takes the notification cannot record it.
    const allowed = hang ? [[kind]] : [[kind], []];
    expect(allowed, `round ${round}`).toContainEqual((await turnwatch.alerts()).slice(before));
  }
}
