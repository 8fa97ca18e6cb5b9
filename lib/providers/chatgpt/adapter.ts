import type { Adapter } from '../types';
import { codexRoutes } from './codex';
import { conversationRoutes } from './conversation';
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
    return {
      routes: [...conversationRoutes(turns), ...historyRoutes(turns), ...signedOutRoutes(), ...codexRoutes(page)],
      sockets: [socketRoute(turns)],
    };
  },
  markers,
};

export default adapter;
