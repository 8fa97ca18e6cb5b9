import { lookUp } from '../shared/json';
import type { Adapter, Page, Traffic } from '../types';
import { callReaders } from './calls';
import { markers } from './markers';
import { aistudio } from './site';

function traffic(page: Page): Traffic {
  const readers = callReaders(page);
  const path = new RegExp(`^/(?:\\$|%24)rpc/[\\w.]+\\.MakerSuiteService/(${Object.keys(readers).join('|')})$`);
  return { routes: [{ method: 'POST', path, read: (call) => lookUp(readers, call.params[0])?.(call) }] };
}

export default { site: aistudio, traffic, markers } satisfies Adapter;
