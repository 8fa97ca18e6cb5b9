/** The parsed `data` of each whole server-sent event in a text. What is not JSON is left out. */
export function eventsIn(text) {
  return [...text.matchAll(/^data: ?(\{.*)$/gm)].map(([, data]) => JSON.parse(data));
}

/** Reads a response of server-sent events to its end. */
export async function readEvents(response, onEvent) {
  const reader = response.body.getReader();
  const decoder = new TextDecoder();
  let pending = '';
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const blocks = (pending + decoder.decode(read.value, { stream: true })).split(/\r?\n\r?\n/);
    pending = blocks.pop();
    for (const event of blocks.flatMap(eventsIn)) onEvent(event);
  }
}

export function postJson(path, body, signal) {
  const headers = { 'content-type': 'application/json' };
  return fetch(path, { method: 'POST', headers, body: JSON.stringify(body), signal });
}
