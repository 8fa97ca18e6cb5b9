// Runs ahead of the background in the tests' own copy of a build, so that the shipped code needs no hook.
(() => {
  const channel = new BroadcastChannel('harness');
  const life = crypto.randomUUID();
  const created = [];
  const create = chrome.notifications.create.bind(chrome.notifications);
  let hangs = null;

  const hang = () => new Promise(() => channel.postMessage({ created: [], hung: true }));

  // Recorded once the browser has it: a call that dies with its worker shows nothing.
  async function record(id, options) {
    if (hangs === 'before notifying') await hang();
    const at = Date.now();
    await create(id, options);
    const entry = { ...options, id, at, serial: `${life}/${created.length}` };
    created.push(entry);
    channel.postMessage({ created: [entry] });
    return hangs ? hang() : id;
  }

  // The polyfill passes a callback, in a browser old enough to need it.
  chrome.notifications.create = (id, options, callback) => record(id, options).then(callback);

  function shiftClock(by) {
    const { now } = Date;
    Date.now = () => now() + by;
  }

  channel.onmessage = ({ data: { call, order = {} } }) => {
    if (order.click) chrome.notifications.onClicked.dispatch(order.click);
    if (order.hang) hangs = order.hang;
    if (order.shiftClock) shiftClock(order.shiftClock);
    channel.postMessage({ created, answers: call });
  };
})();
