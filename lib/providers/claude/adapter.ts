import type { Adapter } from '../types';
import { codeTraffic } from './code/traffic';
import { designRoutes } from './design';
import { markers } from './markers';
import { projectRoutes } from './projects/routes';
import { rpcRoutes } from './rpc/routes';
import { claude } from './site';
import { sseRoutes } from './sse/routes';

/** Five transports coexist on one account, so each request is judged by its own address. */
const adapter: Adapter = {
  site: claude,
  traffic(page) {
    const code = codeTraffic(page);
    return {
      routes: [...sseRoutes(page), ...rpcRoutes(page), ...code.routes, ...projectRoutes(page), ...designRoutes(page)],
      sockets: code.sockets,
    };
  },
  markers,
};

export default adapter;
