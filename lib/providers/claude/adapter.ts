import type { Adapter } from '../types';
import { codeTraffic } from './code/traffic';
import { markers } from './markers';
import { rpcRoutes } from './rpc/routes';
import { claude } from './site';
import { sseRoutes } from './sse/routes';

/** Three transports coexist on one account, so each request is judged by its own address. */
const adapter: Adapter = {
  site: claude,
  traffic(page) {
    const code = codeTraffic(page);
    return { routes: [...sseRoutes(page), ...rpcRoutes(page), ...code.routes], sockets: code.sockets };
  },
  markers,
};

export default adapter;
