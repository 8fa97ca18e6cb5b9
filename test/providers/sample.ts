/** Chooses the scenarios that are worth a browser's time. Node plays them all; a browser adds the tap and the relay. */
import type { Adapter } from '../../lib/providers/types';
import type { Scenario } from '../support/scenario';

/**
 * The adapter's routes that a scenario takes, and the states that it reaches. A name that starts `Something:` is of a
 * transport or product of its own, whose states count apart.
 */
function reachOf(adapter: Adapter, { name, page, steps }: Scenario): string[] {
  const { routes = [], sockets = [] } = adapter.traffic({ url: () => new URL(page), describe() {} });
  const family = /^[\w ]+:/.exec(name)?.[0] ?? '';
  const routeTo = (url: string, candidates: { path: RegExp }[]) =>
    candidates.find(({ path }) => path.test(new URL(url, page).pathname))?.path.source ?? [];
  return steps.flatMap((step) => {
    if ('socket' in step) return routeTo(step.socket.url, sockets);
    if ('expect' in step) return typeof step.expect.state === 'string' ? family + step.expect.state : [];
    if (!('http' in step)) return [];
    const { url, method } = step.http;
    const taking = routes.filter((route) => (route.method ?? method) === method);
    return routeTo(url, taking);
  });
}

/** A few of the `candidates` that, with those already `chosen`, reach every route and state that all of them do. */
export function sampleOf(adapter: Adapter, candidates: Scenario[], chosen: Scenario[]): Scenario[] {
  const reached = new Set(chosen.flatMap((scenario) => reachOf(adapter, scenario)));
  const gains = candidates.map((scenario) => new Set(reachOf(adapter, scenario).filter((each) => !reached.has(each))));
  const most = Math.max(0, ...gains.map((gain) => gain.size));
  if (most === 0) return [];
  const best = candidates[gains.findIndex((gain) => gain.size === most)];
  return [best, ...sampleOf(adapter, candidates, [...chosen, best])];
}
