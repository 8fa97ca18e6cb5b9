import type { Turnwatch } from './turnwatch';

/** All that the extension has stored, on disk and in memory. */
export async function everythingStored(turnwatch: Turnwatch) {
  return (await turnwatch.control()).evaluate(async () => {
    const settled = (request) =>
      new Promise((resolve, reject) =>
        Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }),
      );
    const disk = { local: await chrome.storage.local.get(), sync: await chrome.storage.sync.get() };
    for (const { name } of await indexedDB.databases()) {
      const database = await settled(indexedDB.open(name));
      for (const store of database.objectStoreNames) {
        disk[store] = await settled(database.transaction(store).objectStore(store).getAll());
      }
      database.close();
    }
    return { disk, memory: await chrome.storage.session.get() };
  });
}

/** Leaves a thread's stored record half written. */
export async function damageRecord(turnwatch: Turnwatch, key: string) {
  await (await turnwatch.control()).evaluate(async (key) => {
    const opening = indexedDB.open('turnwatch');
    await new Promise((resolve) => Object.assign(opening, { onsuccess: resolve }));
    const transaction = opening.result.transaction('threads', 'readwrite');
    transaction.objectStore('threads').put({ key, live: 1, facts: { turn: { completion: {} } } });
    await new Promise((resolve) => Object.assign(transaction, { oncomplete: resolve }));
    opening.result.close();
  }, key);
}
