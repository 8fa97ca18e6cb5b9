// Every way to read a body to its end.
import { FIRST, JSON_TEXT, WHOLE } from '../replies.js';
import { decode, ended, failure, readAll } from './tools.js';

const text = (stream) => new Response(stream).text();

async function iterate(iterable) {
  const chunks = [];
  for await (const chunk of iterable) chunks.push(chunk);
  return new Blob(chunks).text();
}

const WAYS = {
  reader: ({ body }) => readAll(body.getReader()),
  'constructed reader': ({ body }) => readAll(new ReadableStreamDefaultReader(body)),
  'BYOB reader': ({ body }) => readAll(body.getReader({ mode: 'byob' }), () => new DataView(new ArrayBuffer(9), 2, 3)),
  iteration: ({ body }) => iterate(body),
  pipeThrough: ({ body }) => iterate(body.pipeThrough(new TextDecoderStream())),
  'two pipes': ({ body }) => text(body.pipeThrough(new TextDecoderStream()).pipeThrough(new TextEncoderStream())),
  async pipeTo({ body }) {
    const chunks = [];
    await body.pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk) }));
    return new Blob(chunks).text();
  },
  tee: ({ body }) => Promise.all(body.tee().map(text)),
  async 'tee, one half cancelled'({ body }) {
    const [left, right] = body.tee();
    void left.cancel();
    return text(right);
  },
  clone: (response) => Promise.all([response.clone(), response].map((each) => each.text())),
  'clone, read at two paces': (response) =>
    Promise.all([
      readAll(response.clone().body.getReader({ mode: 'byob' }), () => new Uint8Array(5)),
      readAll(response.body.getReader()),
    ]),
  'clone, the original unread': (response) => response.clone().text(),
  text: (response) => response.text(),
  arrayBuffer: (response) => response.arrayBuffer().then(decode),
  bytes: (response) => response.bytes().then(decode),
  // Started a moment later: on a rebuilt response, Chromium's own `blob()` is late to set `bodyUsed`, and ours is not.
  blob: (response) =>
    Promise.resolve()
      .then(() => response.blob())
      .then(async (blob) => [blob.type, await blob.text()]),
  'malformed json': (response) => failure(() => response.json()),
  'a new Response': (response) => new Response(response.body, response).text(),
  async 'one reader after another'({ body }) {
    const first = body.getReader();
    const { value } = await first.read();
    first.releaseLock();
    return [await failure(() => first.cancel()), decode(value) + (await readAll(body.getReader()))];
  },
  async 'iteration, left and resumed'({ body }) {
    let first;
    for await (first of body.values({ preventCancel: true })) break;
    return decode(first) + (await iterate(body));
  },
  async 'a reader, after mistakes'(response) {
    const { body } = response;
    const mistakes = [await failure(() => body.pipeThrough({})), await failure(() => body.pipeTo(1))];
    mistakes.push(await failure(() => body.pipeThrough(new TransformStream(), { signal: 1 })));
    const reader = body.getReader({ mode: 'byob' });
    const wrong = [() => reader.read(), () => body.cancel(), () => response.text(), () => response.clone()];
    return [mistakes, await Promise.all(wrong.map(failure)), await readAll(reader, () => new Uint8Array(64))];
  },
};

function consume(way) {
  return {
    told: ended(),
    async run({ post, finish }) {
      const response = await post('held');
      const state = () => [response.bodyUsed, response.body.locked];
      const before = state();
      const result = way(response);
      const during = state();
      await finish();
      return [before, during, await result, state()];
    },
  };
}

async function describe(response) {
  const { url, type, redirected, status, statusText, ok, headers } = response;
  const plain = Object.getPrototypeOf(response) === Response.prototype && Reflect.ownKeys(response).length === 0;
  const kept = [...headers].filter(([name]) => name !== 'date');
  const frozen = await failure(() => headers.set('a', 'b'));
  return [
    url.replace(origin, ''),
    type,
    redirected,
    status,
    statusText,
    ok,
    plain,
    kept,
    frozen,
    await response.text(),
  ];
}

export const consuming = {
  ...Object.fromEntries(Object.entries(WAYS).map(([name, way]) => [`read by ${name}`, consume(way)])),
  json: { told: ended(JSON_TEXT), run: async ({ post }) => (await post('json')).json() },
  'json of a stated size': { told: ended(JSON_TEXT), run: async ({ post }) => (await post('sized')).json() },
  formData: { told: ended('a=1'), run: async ({ post }) => [...(await (await post('form')).formData())] },
  'a second read': {
    told: ended(),
    async run({ post }) {
      const response = await post('whole');
      return [await response.text(), await failure(() => response.text())];
    },
  },
  'text() is told as it arrives': {
    told: ended(),
    async run({ post, finish, listenerHas }) {
      const whole = (await post('held')).text();
      await listenerHas(FIRST);
      await finish();
      return whole;
    },
  },
  'a reader that asks for no more': {
    told: ended(),
    async run({ post }) {
      const reader = (await post('whole')).body.getReader();
      const { value } = await reader.read();
      await reader.closed;
      return decode(value);
    },
  },
  'the head': {
    told: { ...ended(), method: 'POST', status: 200, contentType: 'text/event-stream', extra: 'kept' },
    run: ({ post }) => post('whole').then(describe),
  },
  'a redirect': { told: ended(), run: ({ post }) => post('redirect').then(describe) },
  'a compressed body': { told: ended(WHOLE), run: ({ post }) => post('gzip').then(describe) },
  'an error that is read': { told: ended(JSON_TEXT), run: ({ post }) => post('error').then(describe) },
  'no body': { told: { status: 204, closed: 'ended' }, run: ({ post }) => post('empty').then(describe) },
  'an unwanted request': { run: ({ post }) => post('whole', {}, { unwanted: '' }).then(describe) },
  ...Object.fromEntries(
    Object.entries({
      request: undefined,
      body: { calls: 'body response chunk closed ' },
      response: { calls: 'body response ' },
      'no-response': { calls: 'body response ' },
      chunk: { calls: 'body response chunk ' },
      'no-chunk': { calls: 'body response chunk ' },
      closed: ended(),
    }).map(([fault, told]) => [
      `a listener's fault: ${fault}`,
      { told, run: ({ post }) => post('whole', {}, { fault }).then(describe) },
    ]),
  ),
};
