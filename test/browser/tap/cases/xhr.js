import { FIRST, JSON_TEXT, XML_TEXT } from '../replies.js';
import { BODIES } from './requests.js';
import { cut, decode, ended, event, failure, unanswered } from './tools.js';

function send(url, { body = '{}', xhr = new XMLHttpRequest(), ...fields } = {}) {
  const events = new Set();
  for (const type of ['readystatechange', 'loadstart', 'load', 'error', 'abort', 'timeout', 'loadend']) {
    xhr.addEventListener(type, () => events.add(`${type} ${xhr.readyState} ${xhr.status}`));
  }
  xhr.open('POST', url);
  Object.assign(xhr, fields).send(body);
  return { xhr, over: event(xhr, 'loadend').then(() => [...events]) };
}

const TYPES = {
  '': ['whole', ended(), String],
  text: ['whole', ended(), String],
  arraybuffer: ['whole', ended(), decode],
  blob: ['whole', ended(), (blob) => blob.text()],
  json: ['json', ended(JSON_TEXT), JSON.stringify],
  document: ['xml', ended(XML_TEXT), (document) => document.documentElement.outerHTML],
};

function typed(responseType, [reply, told, show]) {
  return {
    told,
    async run({ url }) {
      const { xhr, over } = send(url(reply), { responseType });
      return [await over, await show(xhr.response)];
    },
  };
}

function midway(told, act) {
  return {
    told,
    async run(tools) {
      const { xhr, over } = send(tools.url('held'));
      await event(xhr, 'progress');
      await tools.listenerHas(FIRST);
      await act(xhr, tools);
      return [await over, xhr.responseText, await tools.disconnected()];
    },
  };
}

function sendNow(url) {
  const xhr = new XMLHttpRequest();
  xhr.open('GET', url, false);
  xhr.send('ignored');
  return xhr.responseText;
}

/** The page's handler runs before the tap's, and wipes the response. */
function reused(reply, first) {
  return {
    told: [first, ended(JSON_TEXT)],
    run: ({ url }) =>
      new Promise((resolve) => {
        const xhr = new XMLHttpRequest();
        const again = () => {
          if (xhr.readyState !== xhr.DONE) return;
          xhr.removeEventListener('readystatechange', again, true);
          xhr.onload = () => resolve(xhr.responseText);
          send(url('json'), { xhr });
        };
        xhr.addEventListener('readystatechange', again, true);
        send(url(reply), { xhr });
      }),
  };
}

export const xhr = {
  ...Object.fromEntries([
    ...Object.entries(TYPES).map(([type, how]) => [`XHR of type '${type}'`, typed(type, how)]),
    ...Object.entries(BODIES).map(([name, [body, told]]) => [
      `XHR sends ${name}`,
      {
        told: { body: told, closed: 'ended' },
        async run({ url }) {
          const { xhr, over } = send(url('echo'), { body: body() });
          return [await over, xhr.responseText];
        },
      },
    ]),
  ]),
  'XHR that grows': midway({ ...ended(), contentType: 'text/event-stream', extra: 'kept' }, (_, { finish }) =>
    finish(),
  ),
  'XHR aborted': midway(cut('aborted'), (xhr) => xhr.abort()),
  'XHR reset': midway(cut('failed'), (_, { reset }) => reset()),
  'XHR sent twice': midway(ended(), (xhr, { finish }) => failure(() => xhr.send()).then(finish)),
  'XHR timed out': { told: unanswered('failed'), run: ({ url }) => send(url('silent'), { timeout: 20 }).over },
  'XHR reused at its end': reused('whole', ended()),
  'XHR reused at its failure': reused('broken', unanswered('failed')),
  'XHR reused midway': {
    told: [cut('aborted'), ended(JSON_TEXT)],
    async run({ url }) {
      const { xhr } = send(url('held'));
      await event(xhr, 'progress');
      return [await send(url('json'), { xhr }).over, xhr.responseText];
    },
  },
  'synchronous XHR': { told: { ...ended(), body: null }, run: ({ url }) => sendNow(url('whole')) },
  'synchronous XHR that fails': {
    told: unanswered('failed'),
    run: async ({ url }) => (await failure(() => sendNow(url('broken')))).replace(origin, ''),
  },
  "XHR with a listener's fault": {
    told: { calls: 'body response chunk ' },
    run: ({ url }) => send(url('whole', { fault: 'chunk' })).over,
  },
};
