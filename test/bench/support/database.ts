import type { Target } from './devtools';

/** What Turnwatch has stored: how many threads and earlier turns, and the size of everything as JSON. */
export function stored(control: Target): Promise<{ threads: number; turns: number; bytes: number }> {
  return control.evaluate(async () => {
    const result = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const database = await result(indexedDB.open('turnwatch'));
    const all = { session: await chrome.storage.session.get(null) };
    for (const name of database.objectStoreNames)
      all[name] = await result(database.transaction(name).objectStore(name).getAll());
    database.close();
    return { threads: all.threads.length, turns: all.turns.length, bytes: JSON.stringify(all).length };
  });
}

/** Fills the database with copies of a thread that has left the list, up to `total` threads. */
export function copyOldThread(control: Target, total: number): Promise<void> {
  return control.evaluate(async (total) => {
    const event = (target, type) =>
      new Promise((resolve) => target.addEventListener(type, () => resolve(target.result)));
    const database = await event(indexedDB.open('turnwatch'), 'success');
    const store = database.transaction('threads', 'readwrite').objectStore('threads');
    const threads = await event(store.getAll(), 'success');
    const old = threads.find(({ live }) => !live);
    for (let n = threads.length; n < total; n++)
      store.put({ ...old, key: `${old.key}-${n}`, threadId: `${old.threadId}-${n}` });
    await event(store.transaction, 'complete');
    database.close();
  }, total);
}
