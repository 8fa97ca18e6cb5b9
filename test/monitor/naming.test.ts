import { expect, it } from 'vitest';
import { DONE, MINUTE } from '../model/story';
import { Background, withFakeClock } from '../support/background';

withFakeClock();

async function finished() {
  const background = new Background();
  const tab = await background.open(1, 'a');
  await tab.say(DONE);
  const [{ key }] = await background.rows();
  return { background, tab, key, rename: (name) => background.ask({ type: 'thread.rename', key, name }) };
}

it('shows a name in the row, the notification and the history, through a new title and a restart', async () => {
  const { background, tab, rename } = await finished();
  await rename('  <b>Mine</b> $1 ');
  expect([...background.browser.showing.values()]).toMatchObject([{ body: '<b>Mine</b> $1' }]);
  await tab.send([{ kind: 'describe', thread: 'a', title: 'Newer' }]);
  background.restartBrowser();
  const named = { title: '<b>Mine</b> $1', originalTitle: 'Newer' };
  expect(await background.rows()).toMatchObject([named]);
  expect(await background.ask({ type: 'history' })).toMatchObject({ turns: [named] });
  await rename('');
  expect(await background.rows()).toMatchObject([{ title: 'Newer' }]);
});

it('erases a name with the titles, and refuses one while they are off or when it is too long', async () => {
  const { background, rename } = await finished();
  expect(await rename('x'.repeat(121))).toMatchObject({ field: 'name' });
  await rename('Mine');
  await background.ask({ type: 'settings.update', patch: { titles: false } });
  expect(await rename('Mine')).toHaveProperty('error');
  expect((await background.rows())[0].actions).not.toContain('rename');
  expect(JSON.stringify([await background.browser.store.readAll(), background.browser.session])).not.toContain('Mine');
});

it('pushes a name as it would a title, and says when that push failed', async () => {
  const background = new Background();
  const push = { channel: 'webhook', url: 'http://127.0.0.1:9/hook', titles: true };
  await background.ask({ type: 'settings.update', patch: { push } });
  background.browser.pushResults.push({ ok: false, status: 401, retryable: false, retryAt: null });
  await (await background.open(1, 'a')).say(DONE);
  const [{ key }] = await background.rows();
  await background.ask({ type: 'thread.rename', key, name: 'Mine' });
  await background.wait(2 * MINUTE);
  expect(background.browser.pushes).toMatchObject([{ threadTitle: 'Mine' }]);
  expect(await background.ask({ type: 'thread.explain', key })).toMatchObject({ pushed: { ok: false } });
});
