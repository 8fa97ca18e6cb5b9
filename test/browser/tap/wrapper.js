// Another extension's wrappers, of the usual kinds.
const { fetch: innerFetch, WebSocket: InnerSocket } = globalThis;

globalThis.fetch = async (...args) => {
  const response = await innerFetch(...args);
  return response.status === 204 ? response : new Response(response.body, response);
};

for (const name of ['open', 'send']) {
  const inner = XMLHttpRequest.prototype[name];
  XMLHttpRequest.prototype[name] = function (...args) {
    return inner.apply(this, args);
  };
}

globalThis.WebSocket = class WebSocket extends InnerSocket {};
