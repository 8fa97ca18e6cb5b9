/** Decides whether a request that failed after a send was the chat's own, rather than a beacon or a side call. */
import { failureOfBody } from '../../providers/generic/protocols';
import { failureOfResponse } from '../../providers/shared/send-response';
import type { Failure } from '../../providers/types';
import type { Flow } from './flow';

/** Pages often probe for an endpoint that their server lacks. */
const PROBE_STATUSES = [404, 405];

function hasFailed(flow: Flow): boolean {
  return flow.hasErrorStatus || (flow.closure === 'failed' && !flow.hasResult);
}

function statedFailure({ hasErrorStatus, sniffer, head }: Flow): Failure | undefined {
  return hasErrorStatus && head ? failureOfBody(sniffer.whole, head.status) : undefined;
}

/** The same request again, a GET that resumes its stream, or the same socket opened again. */
export function isRetryOf(later: Flow, earlier: Flow): boolean {
  if (later === earlier || later.startedAt < earlier.activeAt) return false;
  const isSameRequest =
    later.endpoint === earlier.endpoint && (later.isSocket || later.sentBytes === earlier.sentBytes);
  return isSameRequest || (later.isStream && later.method === 'GET');
}

function isChatRequest(flow: Flow, flows: Flow[], origin: string): boolean {
  if (flow.isStream || statedFailure(flow)) return true;
  const streams = flows.filter(({ isStream }) => isStream);
  if (streams.length > 0) return streams.some(({ endpoint }) => endpoint === flow.endpoint);
  const others = flows.filter((other) => !hasFailed(other));
  if (!flow.isWrite) return others.length === 0;
  const isOwn = flow.url.origin === origin && !PROBE_STATUSES.includes(flow.head?.status ?? 0);
  return isOwn || !others.some(({ isWrite }) => isWrite);
}

/** The chat's last request that failed and was not tried again. `origin` is the page's. */
export function failedFlow(flows: Flow[], origin: string): Flow | undefined {
  return flows.findLast(
    (flow) => hasFailed(flow) && !flows.some((later) => isRetryOf(later, flow)) && isChatRequest(flow, flows, origin),
  );
}

/** Undefined for a network error. */
export function failureOf(flow: Flow): Failure | undefined {
  return flow.hasErrorStatus && flow.head ? failureOfResponse(flow.head, statedFailure(flow)) : undefined;
}
