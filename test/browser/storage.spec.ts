import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chatsOn } from './support/chats';
import { expect, test } from './support/fixtures';

/** No repeats in them, so that compression leaves them as they are. */
const TITLE = 'Zq7Kx2Wv9Jb4Hm';
const TOKEN = 'tk_Yp3Nc8Rf5Gd1Ls';

/** The files of the extension's databases that hold this text. */
function filesWith({ profileFolder }, text) {
  const entries = readdirSync(join(profileFolder, 'Default'), { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  const holdsText = (path) => ['latin1', 'utf16le'].some((encoding) => readFileSync(path).includes(text, 0, encoding));
  return paths.filter((path) => path.includes('IndexedDB') && holdsText(path));
}

const ERASURES = {
  'a title, when titles are switched off': [TITLE, { type: 'settings.update', patch: { titles: false } }],
  'a token that is removed': [TOKEN, { type: 'settings.update', patch: { push: { token: '' } } }],
  'a title, with all data': [TITLE, { type: 'data.delete' }],
};

for (const [name, [text, request]] of Object.entries(ERASURES)) {
  test(`the files on disk lose ${name}`, async ({ stage, turnwatch }) => {
    await turnwatch.updateSettings({ push: { token: TOKEN } });
    await chatsOn(stage).finished({ title: TITLE });
    await turnwatch.restart();
    await turnwatch.expectRow({ title: TITLE });
    expect(filesWith(turnwatch, text)).not.toEqual([]);
    await turnwatch.request(request);
    await turnwatch.restart();
    expect(await turnwatch.rows()).toHaveLength(request.type === 'data.delete' ? 0 : 1);
    expect(filesWith(turnwatch, text)).toEqual([]);
  });
}

test('a database deleted under the worker is written again', async ({ stage, turnwatch }) => {
  await turnwatch.updateSettings({ profileName: 'Work' });
  await chatsOn(stage).finished();
  await (await turnwatch.control()).evaluate(
    () => new Promise((onsuccess) => Object.assign(indexedDB.deleteDatabase('turnwatch'), { onsuccess })),
  );
  await turnwatch.snapshot();
  await turnwatch.restart();
  expect(await turnwatch.snapshot()).toMatchObject({
    settings: { profileName: 'Work' },
    threads: [{ state: 'completed' }],
  });
});

test('deleting all data gives back the hosts and permissions that were granted', async ({ turnwatch }) => {
  const control = await turnwatch.control();
  const granted = () => control.evaluate(() => chrome.permissions.getAll());
  const atInstall = await granted();
  await turnwatch.grantHost('https://hook.test/*');
  await control.evaluate(() => chrome.permissions.request({ permissions: ['power'] }));
  expect((await granted()).permissions).toContain('power');
  await turnwatch.request({ type: 'data.delete' });
  expect(await granted()).toEqual(atInstall);
});
