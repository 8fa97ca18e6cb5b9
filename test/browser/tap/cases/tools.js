import { FIRST, PATH, WHOLE } from '../replies.js';

export const IS_FIREFOX = navigator.userAgent.includes('Firefox');

export const encode = (text) => new TextEncoder().encode(text);
export const decode = (bytes) => new TextDecoder().decode(bytes);
export const event = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

/** What the listener is told of a request that got a response. */
export const ended = (text = WHOLE) => ({ text, closed: 'ended', calls: 'body response chunk closed ' });
export const cut = (closed) => ({ ...ended(FIRST), closed });
export const unanswered = (closed) => ({ closed, calls: 'body closed ' });

export async function outcome(work) {
  try {
    return { value: await work() };
  } catch (error) {
    return { error: error instanceof Error ? `${error.name}: ${error.message}` : error };
  }
}

/** The page's side of an expected failure. */
export const failure = async (work) => (await outcome(work)).error ?? 'no failure';

export async function readAll(reader, view = () => undefined) {
  const bytes = [];
  for (let read = await reader.read(view()); !read.done; read = await reader.read(view())) {
    bytes.push(...new Uint8Array(read.value.buffer, read.value.byteOffset, read.value.byteLength));
  }
  return decode(Uint8Array.from(bytes));
}

export function toolsFor(name) {
  const url = (reply, extra) => `${PATH}?${new URLSearchParams({ case: name, reply, ...extra })}`;
  const control = (action) => fetch(`/control?${new URLSearchParams({ case: name })}&${action}`).then(() => action);
  /** Does not wait where there is no listener. */
  async function untilTold(isEnough) {
    while (globalThis.told && !isEnough(told[name]?.at(-1))) await new Promise((resolve) => setTimeout(resolve, 5));
  }
  return {
    url,
    post: (reply, init, extra) => fetch(url(reply, extra), { method: 'POST', body: '{}', ...init }),
    finish: () => control('finish'),
    reset: () => control('reset'),
    /** Settles only once the server has seen the connection close. */
    disconnected: () => control('disconnected'),
    listenerHas: (text) => untilTold((entry) => entry?.text === text),
    listenerHasEnd: () => untilTold((entry) => entry?.closed === 'ended'),
  };
}
