import { expect, test } from './support/fixtures';

const frameIsDrawn = () =>
  new Promise((resolve) => {
    requestAnimationFrame(() => resolve(true));
    setTimeout(resolve, 1000, false);
  });

test('a hidden tab draws no frames, and messages leave the front tab in front', async ({ turnwatch }) => {
  const tab = await turnwatch.open('https://example.test/');
  await (await turnwatch.control()).close();
  await turnwatch.snapshot();
  expect(await tab.evaluate(() => document.visibilityState)).toBe('visible');

  await turnwatch.hide(tab);
  expect(await tab.evaluate(frameIsDrawn)).toBe(false);
});

test('the notification log outlives the worker and the browser', async ({ turnwatch }) => {
  const notify = () => turnwatch.request({ type: 'channel.test', channel: 'notification' });
  await notify();
  await turnwatch.notificationLog();
  await turnwatch.killWorker();
  await notify();
  await turnwatch.restart();
  await notify();

  const workerLives = (await turnwatch.notificationLog()).map(({ serial }) => serial.split('/')[0]);
  expect(workerLives).toHaveLength(3);
  expect(new Set(workerLives).size).toBe(3);
});
