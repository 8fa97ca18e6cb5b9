// Runs ahead of the background in the tests' own copy of a build, so that the shipped code needs no hook.
(() => {
  const channel = new BroadcastChannel('harness');
  const life = crypto.randomUUID();
  const created = [];
  const create = chrome.notifications.create.bind(chrome.notifications);

  chrome.notifications.create = (id, options, ...rest) => {
    const result = create(id, options, ...rest);
    const entry = { ...options, id, at: Date.now(), serial: `${life}/${created.length}` };
    created.push(entry);
    channel.postMessage({ created: [entry] });
    return result;
  };

  channel.onmessage = ({ data: { call, click } }) => {
    if (click) chrome.notifications.onClicked.dispatch(click);
    channel.postMessage({ created, answers: call });
  };
})();
