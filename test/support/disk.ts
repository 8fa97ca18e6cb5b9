/** Looks into the fake browser's database, as the background has left it. */
import { openDB } from 'idb';
import { DATABASE_NAME } from '../../lib/monitor/storage/database';

export async function onDisk(use, ...opening) {
  const database = await openDB(DATABASE_NAME, ...opening);
  return use(database).finally(() => database.close());
}

export const everything = () =>
  onDisk(async (database) => {
    const stores = [...database.objectStoreNames].map(async (name) => [name, await database.getAll(name)]);
    return Object.fromEntries(await Promise.all(stores));
  });
