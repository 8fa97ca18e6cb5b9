import { encode, ended, IS_FIREFOX } from './tools.js';

function form() {
  const fields = new FormData();
  fields.append('a', 'é &');
  fields.append('file', new Blob(['unread']));
  return fields;
}

const stream = () => new Blob(['é']).stream().pipeThrough(new TransformStream());

/** A body, and what the listener gets of it. */
export const BODIES = {
  string: [() => 'é', 'é'],
  URLSearchParams: [() => new URLSearchParams({ a: 'é &' }), 'a=%C3%A9+%26'],
  FormData: [form, 'a=%C3%A9+%26'],
  Blob: [() => new Blob(['é']), 'é'],
  ArrayBuffer: [() => encode('é').buffer, 'é'],
  view: [() => new DataView(encode('-é-').buffer, 1, 2), 'é'],
};

function sending(body, request, method = 'POST') {
  return {
    told: { body, method, closed: 'ended' },
    async run({ url }) {
      const args = request(url('echo'));
      const fetched = fetch(...args);
      return [args[0].bodyUsed, await (await fetched).text()];
    },
  };
}

const post = (body) => ({ method: 'post', body, duplex: 'half' });

export const requests = {
  ...Object.fromEntries(
    Object.entries(BODIES).map(([name, [body, told]]) => [`send ${name}`, sending(told, (url) => [url, post(body())])]),
  ),
  'send a stream': sending(null, (url) => [url, post(stream())]),
  'a URL input': sending(null, (url) => [new URL(url, origin)], 'GET'),
  'a Request': sending('é', (url) => [new Request(url, post('é'))]),
  'a Request with no body': sending(null, (url) => [new Request(url)], 'GET'),
  // Firefox cannot send a stream, and makes text of it.
  'a Request with a stream': sending(IS_FIREFOX ? '[object ReadableStream]' : null, (url) => [
    new Request(url, post(stream())),
  ]),
  'a Request, overridden': sending(
    'new',
    (url) => [new Request(url, post('old')), { method: 'PUT', body: 'new' }],
    'PUT',
  ),
  'a slow body comes first': {
    told: { ...ended(), body: 'é' },
    async run({ post }) {
      const body = new Blob(['é']);
      const answered = Promise.withResolvers();
      body.arrayBuffer = () => answered.promise.then(() => encode('é').buffer);
      const reader = (await post('whole', { body })).body.getReader();
      for (let read = await reader.read(); !read.done; read = await reader.read()) read.value.fill(0);
      answered.resolve();
    },
  },
};
