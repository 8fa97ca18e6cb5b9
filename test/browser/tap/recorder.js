// The tap with a listener that writes down what it is told, by case. `?fault=` makes one of its methods misbehave.
import { installTap } from '../../../lib/page/tap/install';

globalThis.told ??= {};

function entryFor(url, entry) {
  const name = url.searchParams.get('case');
  told[name] = [...(told[name] ?? []), entry];
  return entry;
}

const wanted = (url) => url.searchParams.has('reply') && !url.searchParams.has('unwanted');
const shown = (data) => (data instanceof Uint8Array ? new TextDecoder().decode(data) : data);

function request(method, url) {
  const fault = url.searchParams.get('fault');
  if (fault === 'request') throw new Error('fault');
  if (!wanted(url)) return undefined;
  const entry = entryFor(url, { method, calls: '', text: '', closed: null });
  const decoder = new TextDecoder();

  function called(name) {
    if (name !== 'chunk' || !entry.calls.endsWith('chunk ')) entry.calls += `${name} `;
    if (fault === name) throw new Error('fault');
    return fault !== `no-${name}`;
  }

  const parsed = (value) => Object.assign(entry, { text: JSON.stringify(value), wasParsed: true });

  return {
    parsed: url.searchParams.has('parsed') ? parsed : undefined,
    body(body) {
      entry.body = shown(body);
      called('body');
    },
    response({ status, contentType, header }) {
      Object.assign(entry, { status, contentType, extra: header('X-Extra') });
      return called('response');
    },
    chunk(chunk) {
      entry.text += typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true });
      return called('chunk');
    },
    closed(how) {
      entry.closed = how;
      called('closed');
    },
  };
}

function socket(url) {
  if (!wanted(url)) return undefined;
  const { frames } = entryFor(url, { frames: [] });

  function note(frame) {
    frames.push(frame);
    if (url.searchParams.has('fault')) throw new Error('fault');
  }

  return {
    sent: (data) => note(`> ${shown(data)}`),
    received: (data) => note(`< ${shown(data)}`),
    closed: note,
  };
}

installTap({ request, socket });
