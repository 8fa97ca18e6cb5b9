// Runs in the control page: the other end of the recorder's channel, and the barrier.
(() => {
  const channel = new BroadcastChannel('harness');
  const waiting = new Map();
  let hang;
  channel.onmessage = ({ data: { created, answers, hung } }) => {
    if (hung) hang.resolve();
    if (answers) waiting.get(answers)(created);
    else window.recorded(created);
  };

  const askBackground = () => chrome.runtime.sendMessage({ type: 'snapshot' });

  window.harness = {
    async callRecorder(order) {
      if (order?.hang) hang = Promise.withResolvers();
      await askBackground();
      const call = crypto.randomUUID();
      return new Promise((resolve) => {
        waiting.set(call, resolve);
        channel.postMessage({ call, order });
      }).finally(() => waiting.delete(call));
    },

    hung: () => hang.promise,

    // A message from the tab queues behind the relay's, and a snapshot behind their effects. The second round covers
    // what the relay held back until its first batch was acknowledged.
    async settle(tabId) {
      for (let round = 0; round < 2; round++) {
        const func = () => chrome.runtime.sendMessage({}).catch(() => {});
        await chrome.scripting.executeScript({ target: { tabId }, func });
        await askBackground();
      }
    },
  };
})();
