import { FIRST } from '../replies.js';
import { cut, ended, event, unanswered } from './tools.js';

const shown = ({ type, data, lastEventId }) => [type, data, lastEventId];

export const eventSources = {
  'EventSource with named events': {
    told: { ...ended(), method: 'GET', status: 200, contentType: 'text/event-stream' },
    async run({ url }) {
      const source = new EventSource(url('whole'));
      const events = await Promise.all(['message', 'named', 'error'].map((type) => event(source, type)));
      source.close();
      return events.map(shown);
    },
  },
  'EventSource closed by the page': {
    told: cut('aborted'),
    async run({ url, disconnected }) {
      const source = new (class extends EventSource {})(url('held'));
      source.onmessage = () => source.close();
      return [shown(await event(source, 'message')), source.readyState, EventSource.CLOSED, await disconnected()];
    },
  },
  'EventSource refused': {
    told: unanswered('failed'),
    run: ({ url }) => event(new EventSource(url('error')), 'error').then(shown),
  },
  'EventSource that reconnects': {
    told: [ended(FIRST), cut('aborted')],
    async run({ url }) {
      const source = new EventSource(url('retry'));
      const events = [await event(source, 'message'), await event(source, 'message')];
      source.close();
      return events.map(shown);
    },
  },
};
