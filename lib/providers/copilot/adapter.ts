import type { Adapter, Page, Traffic } from '../types';
import { readChathub } from './chathub';
import { readLegacySocket } from './legacy';
import { markers } from './markers';
import { runningTurns } from './running-turns';
import { copilot } from './site';
import { type OpenRequests, readStreamHub } from './streamhub';
import { taskRoutes } from './task-routes';

function traffic(page: Page): Traffic {
  const open: OpenRequests = runningTurns();
  return {
    routes: taskRoutes(page),
    sockets: [
      { path: /^\/m365Copilot\/Chathub(?:\/|$)/i, read: (socket) => readChathub(socket, page) },
      { path: /^\/m365Copilot(?:Frontier)?\/StreamHub(?:\/|$)/i, read: (socket) => readStreamHub(socket, page, open) },
      { path: /^\/c\/api\/chat$/, read: readLegacySocket },
    ],
  };
}

export default { site: copilot, traffic, markers } satisfies Adapter;
