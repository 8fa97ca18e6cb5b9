// Bodies that are cancelled, aborted, broken or never read.
import { FIRST, JSON_TEXT } from '../replies.js';
import { cut, decode, ended, failure, IS_FIREFOX, outcome, readAll, unanswered } from './tools.js';

/** Each takes the first piece of a held body, and gives the promise of the rest. */
const READERS = {
  async reader({ body }) {
    const reader = body.getReader();
    await reader.read();
    return { rest: reader.read() };
  },
  async iterator({ body }) {
    const iterator = body.values();
    await iterator.next();
    return { rest: iterator.next() };
  },
  pipeThrough: ({ body }) => READERS.reader({ body: body.pipeThrough(new TextDecoderStream()) }),
  pipeTo: ({ body }) =>
    new Promise((resolve) => {
      const rest = body.pipeTo(new WritableStream({ write: () => resolve({ rest }) }));
    }),
  text: (response) => ({ rest: response.text() }),
};

const BREAKS = {
  abort: ['aborted', (controller) => controller.abort()],
  'abort with an error': ['aborted', (controller) => controller.abort(new RangeError('mine'))],
  'abort with a string': ['aborted', (controller) => controller.abort('mine')],
  reset: ['failed', (_, { reset }) => reset()],
};

function broken(read, [closure, breakOff]) {
  return {
    told: cut(closure),
    async run(tools) {
      const controller = new AbortController();
      const { rest } = await read(await tools.post('held', { signal: controller.signal }));
      const result = failure(() => rest);
      await tools.listenerHas(FIRST);
      await breakOff(controller, tools);
      return [await result, await tools.disconnected()];
    },
  };
}

async function readAndCancel(stream) {
  const reader = stream.getReader();
  await reader.read();
  return reader.cancel('enough');
}

const CANCELS = {
  reader: ({ body }) => readAndCancel(body),
  async stream({ body }) {
    const reader = body.getReader();
    await reader.read();
    reader.releaseLock();
    return body.cancel();
  },
  async 'reader with a read pending'({ body }) {
    const reader = body.getReader();
    await reader.read();
    return Promise.all([reader.read(), reader.cancel()]);
  },
  async break({ body }) {
    for await (const chunk of body) return decode(chunk);
  },
  pipeThrough: ({ body }) => readAndCancel(body.pipeThrough(new TextDecoderStream())),
  'a failing pipeTo': ({ body }) =>
    failure(() => body.pipeTo(new WritableStream({ write: () => Promise.reject('full') }))),
  'both halves of a tee': ({ body }) => Promise.all(body.tee().map(readAndCancel)),
  'both clones': (response) => Promise.all([response.clone(), response].map(({ body }) => readAndCancel(body))),
};

function cancelled(cancel, reply = 'held') {
  return {
    told: cut('aborted'),
    async run({ post, disconnected, listenerHas }) {
      const response = await post(reply);
      if (reply !== 'held') await listenerHas(FIRST);
      // Firefox keeps the connection of a cancelled body open, with no tap too.
      return [await cancel(response), IS_FIREFOX || (await disconnected())];
    },
  };
}

/** The page is still busy with the first piece when the rest arrives, and only then does `meanwhile`. */
function laggingPipe(meanwhile) {
  return {
    told: ended(),
    async run({ post, finish, listenerHasEnd }) {
      const controller = new AbortController();
      const [busy, free] = [Promise.withResolvers(), Promise.withResolvers()];
      const pieces = [];
      const write = (piece) => {
        pieces.push(piece);
        busy.resolve();
        return free.promise;
      };
      const { body } = await post('held', { signal: controller.signal });
      const piped = failure(() => body.pipeTo(new WritableStream({ write })));
      await busy.promise;
      await finish();
      await listenerHasEnd();
      meanwhile(controller);
      free.resolve();
      return [await piped, await new Blob(pieces).text()];
    },
  };
}

export const ending = {
  ...Object.fromEntries([
    ...Object.entries(READERS).flatMap(([reader, read]) =>
      Object.entries(BREAKS).map(([name, how]) => [`${name} under ${reader}`, broken(read, how)]),
    ),
    ...Object.entries(CANCELS).map(([name, cancel]) => [`cancel by ${name}`, cancelled(cancel)]),
  ]),
  'cancel of an error that was read ahead': cancelled(CANCELS.reader, 'heldError'),
  'abort of an error that was read ahead': {
    told: cut('aborted'),
    async run({ post, disconnected, listenerHas }) {
      const controller = new AbortController();
      const response = await post('heldError', { signal: controller.signal });
      await listenerHas(FIRST);
      const { rest } = await READERS.reader(response);
      controller.abort('mine');
      return [await failure(() => rest), await disconnected()];
    },
  },
  'a pipe that is stopped, and the rest read': {
    told: ended(),
    async run({ post, finish }) {
      const { body } = await post('held');
      const stop = new AbortController();
      const sink = new WritableStream({ write: () => stop.abort('stop') });
      const piped = await failure(() => body.pipeTo(sink, { signal: stop.signal, preventCancel: true }));
      await finish();
      return [piped, await readAll(body.getReader())];
    },
  },
  'a pipe that falls behind': laggingPipe(() => {}),
  'abort of a pipe that has fallen behind': laggingPipe((controller) => controller.abort('mine')),
  'abort with no read pending': {
    told: { closed: 'aborted', calls: 'body response closed ' },
    async run({ url, disconnected }) {
      const controller = new AbortController();
      const response = await fetch(new Request(url('held'), { signal: controller.signal }));
      controller.abort('mine');
      return [await disconnected(), await failure(() => response.text())];
    },
  },
  'abort after the end': {
    told: ended(),
    async run({ post }) {
      const controller = new AbortController();
      const text = await (await post('whole', { signal: controller.signal })).text();
      controller.abort();
      return text;
    },
  },
  'abort before the response': {
    told: unanswered('aborted'),
    run: ({ post }) => failure(() => post('silent', { signal: AbortSignal.abort('mine') })),
  },
  'reset before the response': { told: unanswered('failed'), run: ({ post }) => failure(() => post('broken')) },
  'an ignored failure of fetch stays unhandled': {
    told: unanswered('aborted'),
    run: ({ post }) => void post('silent', { signal: AbortSignal.abort() }),
  },
  ...Object.fromEntries(
    Object.entries(READERS).map(([name, read]) => [
      `an ignored failure under ${name} stays unhandled`,
      {
        told: cut('aborted'),
        async run({ post, disconnected, listenerHas }) {
          const controller = new AbortController();
          await read(await post('held', { signal: controller.signal }));
          await listenerHas(FIRST);
          controller.abort();
          return disconnected();
        },
      },
    ]),
  ),
  'an error that is never read': {
    told: { ...ended(JSON_TEXT), status: 429 },
    async run({ post }) {
      const { status, body, bodyUsed } = await post('error');
      return [status, body.locked, bodyUsed];
    },
  },
  'a large error that is read': {
    told: { closed: 'ended', text: 'x'.repeat(3_000_000) },
    run: async ({ post }) => (await (await post('largeError')).text()).length,
  },
  'JSON that is never read': { told: ended(JSON_TEXT), run: async ({ post }) => (await post('sized')).bodyUsed },
  'JSON that is read late': {
    told: ended(JSON_TEXT),
    async run({ post }) {
      const response = await post('json');
      await new Promise((resolve) => setTimeout(resolve, 100));
      return outcome(() => response.json());
    },
  },
  'a stream of JSON that is held, and read late': {
    told: ended(JSON_TEXT),
    async run({ post }) {
      const { body } = await post('json');
      await new Promise((resolve) => setTimeout(resolve, 100));
      return readAll(body.getReader());
    },
  },
};
