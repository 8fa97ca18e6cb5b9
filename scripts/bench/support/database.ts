import type { Target } from './devtools';

/** What Turnwatch has stored: how many threads and earlier turns, and the size of everything as JSON. */
export function stored(control: Target): Promise<{ threads: number; turns: number; bytes: number }> {
  return control.evaluate(async () => {
    const result = <Value>(request: IDBRequest<Value>) =>
      new Promise<Value>((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const database = await result(indexedDB.open('turnwatch'));
    const stores: Record<string, unknown[]> = {};
    for (const name of database.objectStoreNames)
      stores[name] = await result(database.transaction(name).objectStore(name).getAll());
    database.close();
    const bytes = JSON.stringify({ session: await chrome.storage.session.get(null), ...stores }).length;
    return { threads: stores.threads?.length, turns: stores.turns?.length, bytes };
  });
}

/** Fills the database with copies of a thread that has left the list, up to `total` threads. */
export function copyOldThread(control: Target, total: number): Promise<void> {
  return control.evaluate(async (total) => {
    const result = <Value>(request: IDBRequest<Value>) =>
      new Promise<Value>((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const database = await result(indexedDB.open('turnwatch'));
    const store = database.transaction('threads', 'readwrite').objectStore('threads');
    const threads = await result(store.getAll());
    const old = threads.find(({ live }) => !live);
    for (let n = threads.length; n < total; n++)
      store.put({ ...old, key: `${old.key}-${n}`, threadId: `${old.threadId}-${n}` });
    await new Promise((resolve) => store.transaction.addEventListener('complete', resolve));
    database.close();
  }, total);
}
