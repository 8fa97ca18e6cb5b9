import type { Adapter } from '../types';
import { codexTraffic } from './codex/traffic';
import { conversationRoutes } from './conversation';
import { Dots } from './dots';
import { historyRoutes } from './history';
import { markers } from './markers';
import { signedOutRoutes } from './signed-out';
import { chatgpt } from './site';
import { socketRoute } from './socket';
import { Turns } from './turns';

const adapter: Adapter = {
  site: chatgpt,
  traffic(page) {
    const turns = new Turns(page);
    const codex = codexTraffic(page);
    const dots = new Dots(page);
    return {
      routes: [
        ...conversationRoutes(turns),
        ...historyRoutes(turns),
        ...signedOutRoutes(),
        ...codex.routes,
        ...dots.routes,
      ],
      sockets: [socketRoute(turns, dots), ...codex.sockets],
    };
  },
  markers,
};

export default adapter;
