// Runs ahead of the background in the benchmark's copies of both extensions. Until a notification is up, it only counts.
(() => {
  const now = () => performance.timeOrigin + performance.now();
  const counts = { messages: 0, databaseWrites: 0, recordBytes: 0, largestRecord: 0, sessionWrites: 0 };
  globalThis.counts = counts;

  const create = chrome.notifications.create.bind(chrome.notifications);
  chrome.notifications.create = async (id, options, callback) => {
    const calledAt = now();
    await create(id, options);
    fetch(`https://probe.test/?${new URLSearchParams({ calledAt, raisedAt: now() })}`, { mode: 'no-cors' });
    callback?.(id);
    return id;
  };

  chrome.runtime.onMessage.addListener(() => void counts.messages++);

  const { transaction } = IDBDatabase.prototype;
  IDBDatabase.prototype.transaction = function (stores, mode, ...rest) {
    if (mode === 'readwrite') counts.databaseWrites++;
    return transaction.call(this, stores, mode, ...rest);
  };

  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = function (value, ...rest) {
    if (globalThis.measuresRecords && this.name === 'threads') {
      const bytes = JSON.stringify(value).length;
      counts.recordBytes += bytes;
      counts.largestRecord = Math.max(counts.largestRecord, bytes);
    }
    return put.call(this, value, ...rest);
  };

  const session = chrome.storage?.session;
  if (!session) return;
  const set = session.set.bind(session);
  session.set = (...args) => {
    counts.sessionWrites++;
    return set(...args);
  };
})();
