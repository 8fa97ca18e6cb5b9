import type { Adapter, Route, Traffic } from '../types';
import { readAbort, readPrompt } from './actions';
import { markers } from './markers';
import { Records } from './records';
import { Runs } from './runs';
import { Sessions } from './sessions';
import { opencode } from './site';
import { Streams } from './stream';

const SESSION = 'session/(ses_\\w+)';

/** The first group of every path is the prefix that the server is mounted under. */
function route(method: Route['method'], path: string, read: Route['read']): Route {
  return { method, path: new RegExp(`^(.*)/${path}$`), read };
}

const adapter: Adapter = {
  site: opencode,
  markers,
  traffic(page): Traffic {
    const sessions = new Sessions(page);
    const runs = new Runs(sessions);
    const streams = new Streams(sessions, runs);
    const records = new Records(sessions, runs);
    return {
      routes: [
        route('GET', 'global/event', (exchange) => streams.read(exchange)),
        route('POST', `${SESSION}/prompt_async`, (exchange) => readPrompt(exchange, runs, streams)),
        route('POST', `${SESSION}/abort`, (exchange) => readAbort(exchange, runs)),
        route('GET', 'session/status', (exchange) => records.readStatuses(exchange)),
        route('GET', 'permission', (exchange) => records.readAsks('permission', exchange)),
        route('GET', 'question', (exchange) => records.readAsks('question', exchange)),
        route('GET', `${SESSION}/message`, (exchange) => records.readMessages(exchange)),
        route('GET', `${SESSION}(?:/children)?`, (exchange) => records.readSessions(exchange)),
        route(undefined, 'session', (exchange) => records.readSessions(exchange)),
      ],
    };
  },
};

export default adapter;
