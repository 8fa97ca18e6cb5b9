import { BoundedMap } from '../shared/bounded';
import type { Adapter, Page, Traffic } from '../types';
import { readChathub } from './chathub';
import { readLegacySocket } from './legacy';
import { markers } from './markers';
import { copilot } from './site';
import { type OpenRequests, readStreamHub } from './streamhub';

function traffic(page: Page): Traffic {
  const open: OpenRequests = new BoundedMap(20);
  return {
    sockets: [
      { path: /^\/m365Copilot\/Chathub(?:\/|$)/i, read: readChathub },
      { path: /^\/m365Copilot\/StreamHub(?:\/|$)/i, read: (socket) => readStreamHub(socket, page, open) },
      { path: /^\/c\/api\/chat$/, read: readLegacySocket },
    ],
  };
}

export default { site: copilot, traffic, markers } satisfies Adapter;
