// The page's side of a scenario. It makes real requests and says how much of each it has taken in: bytes for fetch and
// XHR, events for EventSource and WebSocket.
(() => {
  const connections = new Map();
  const decode = (body) =>
    body?.base64 === undefined ? body : Uint8Array.from(atob(body.base64), (c) => c.charCodeAt(0));

  function track(id) {
    const changes = new EventTarget();
    const state = { opened: false, taken: 0, over: false };
    const update = (change) => {
      Object.assign(state, change);
      changes.dispatchEvent(new Event('change'));
    };
    const connection = {
      opened: () => update({ opened: true }),
      took: (amount) => update({ taken: state.taken + amount }),
      over: () => update({ over: true }),
      async until(holds) {
        while (!state.over && !holds(state)) {
          await new Promise((resolve) => changes.addEventListener('change', resolve, { once: true }));
        }
      },
    };
    connections.set(id, connection);
    return connection;
  }

  const transports = {
    async fetch(connection, { url, method, headers, body }) {
      const controller = new AbortController();
      connection.abort = () => controller.abort();
      try {
        const response = await fetch(url, { method, headers, body: decode(body), signal: controller.signal });
        connection.opened();
        const reader = response.body?.getReader();
        for (let read = await reader?.read(); read?.value; read = await reader.read())
          connection.took(read.value.length);
      } catch {
        // Aborts and resets are part of the story.
      }
      connection.over();
    },

    xhr(connection, { url, method, headers = {}, body }) {
      const request = new XMLHttpRequest();
      let loaded = 0;
      connection.abort = () => request.abort();
      request.open(method, url);
      for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
      request.onreadystatechange = connection.opened;
      request.onprogress = (event) => {
        connection.took(event.loaded - loaded);
        loaded = event.loaded;
      };
      request.onloadend = connection.over;
      request.send(decode(body));
    },

    eventsource(connection, { url }) {
      const source = new EventSource(url);
      const count = (event) => event instanceof MessageEvent && connection.took(1);
      connection.listen = (name) => source.addEventListener(name, count);
      connection.abort = () => {
        source.close();
        connection.over();
      };
      source.onopen = connection.opened;
      // A scenario spells out each reconnection.
      source.onerror = (event) => event instanceof MessageEvent || connection.abort();
    },

    socket(connection, { url }) {
      const socket = new WebSocket(url);
      socket.binaryType = 'arraybuffer';
      connection.send = (data) => socket.send(decode(data));
      connection.abort = () => socket.close();
      socket.onopen = connection.opened;
      socket.onmessage = () => connection.took(1);
      socket.onclose = connection.over;
    },
  };

  const actions = {
    start: (id, request) => void transports[request.via](track(id), request),
    listen(id, names) {
      for (const name of names) connections.get(id).listen(name);
    },
    send: (id, data) => connections.get(id).send(data),
    abort: (id) => connections.get(id).abort(),
    taken: (id, amount) => connections.get(id).until(({ opened, taken }) => opened && taken >= amount),
    over: (id) => connections.get(id).until(() => false),
  };
  window.client = (action, ...details) => actions[action](...details);
})();
