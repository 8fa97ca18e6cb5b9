import { failure } from './tools.js';

const CLASSES = [
  'Response',
  'ReadableStream',
  'ReadableStreamDefaultReader',
  'ReadableStreamBYOBReader',
  'XMLHttpRequest',
  'WebSocket',
  'EventSource',
];

function looks(value) {
  if (typeof value !== 'function') return typeof value;
  // Another wrapper's function prints as native code once the tap has wrapped it.
  const native = location.search.includes('wrapper') || /\[native code\]/.test(String(value));
  return [value.name, value.length, Reflect.ownKeys(value).map(String).sort(), native];
}

function property(owner, key) {
  const { value, get, set, ...flags } = Object.getOwnPropertyDescriptor(owner, key);
  return [String(key), flags, looks(value), looks(get), looks(set)];
}

const properties = (owner) => Reflect.ownKeys(owner).map((key) => property(owner, key));

export const surface = {
  'no globals': {
    run: () =>
      Reflect.ownKeys(globalThis)
        .filter((key) => typeof key === 'string' && key !== 'told')
        .sort(),
  },
  'functions look native': {
    run: () => [
      ['fetch', ...CLASSES].map((name) => property(globalThis, name)),
      CLASSES.map((name) => properties(globalThis[name].prototype)),
      CLASSES.map((name) => globalThis[name].prototype.constructor === globalThis[name]),
      ReadableStream.prototype.values === ReadableStream.prototype[Symbol.asyncIterator],
    ],
  },
  'wrong calls fail alike': {
    run: () =>
      Promise.all(
        [
          () => fetch(),
          () => fetch('https://['),
          () => fetch(Symbol()),
          () => new fetch('/'),
          () => Response.prototype.json.call({}),
          () => Response.prototype.clone.call(null),
          () => Response.prototype.bodyUsed,
          () => ReadableStream.prototype.pipeThrough.call(1),
          () => ReadableStreamDefaultReader.prototype.read.call(undefined),
          () => XMLHttpRequest.prototype.open.call({}, 'GET', '/'),
          () => new XMLHttpRequest().send(),
          () => WebSocket.prototype.close.call({}),
          () => WebSocket('/'),
          () => new WebSocket('ftp://x'),
          () => new EventSource(),
        ].map(failure),
      ),
  },
};
