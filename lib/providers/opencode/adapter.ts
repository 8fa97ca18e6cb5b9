import type { Adapter, Route, Traffic } from '../types';
import { markers } from './markers';
import { SessionTree } from './session-tree';
import { opencode } from './site';
import { readAbort, readPrompt } from './v1/actions';
import { Records } from './v1/records';
import { Streams } from './v1/stream';
import { Trackers } from './v1/trackers';

const SESSION = 'session/(ses_\\w+)';

/** The first group of every path is the prefix that the server is mounted under. */
function route(method: Route['method'], path: string, read: Route['read']): Route {
  return { method, path: new RegExp(`^(.*)/${path}$`), read };
}

const adapter: Adapter = {
  site: opencode,
  markers,
  traffic(page): Traffic {
    const sessions = new SessionTree(page);
    const trackers = new Trackers(page, sessions);
    const streams = new Streams(sessions, trackers);
    const records = new Records(sessions, trackers);
    return {
      routes: [
        route('GET', 'global/event', (exchange) => streams.read(exchange)),
        route('POST', `${SESSION}/prompt_async`, (exchange) => readPrompt(exchange, trackers, streams)),
        route('POST', `${SESSION}/abort`, (exchange) => readAbort(exchange, trackers)),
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
