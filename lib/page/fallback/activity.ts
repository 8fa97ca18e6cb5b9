/** The activity level: when the traffic that followed a send has gone quiet. Only sizes and times are looked at. */
import { CHANNEL, endpointOf, type Flow } from './flow';
import { MAX_KEEP_ALIVE_SIZE } from './ticks';

/** How long after a response has closed another may follow. */
export const AFTER_CLOSE_MS = 3000;
/** How long a socket or a series of polls may be silent. */
export const SILENCE_MS = 15_000;

/**
 * Decides whether a new flow is activity, from those that came before it in the turn. `isTick`: the page made such
 * requests by itself before the send. `isResting`: the turn has gone quiet or failed.
 */
export function place(flow: Flow, flows: Flow[], { isTick, isResting }: { isTick: boolean; isResting: boolean }): void {
  const isRead = !flow.isWrite && !flow.isSocket;
  const hasStreamed = flows.some(({ isStream }) => isStream);
  const series = flows.filter(({ endpoint }) => endpoint === flow.endpoint);
  flow.isPoll = isRead && series.length >= 2;
  flow.previousBytes = series.at(-1)?.receivedBytes;
  flow.isBackground = isTick || isResting || (isRead && hasStreamed);
  flow.mayBringReply = isResting && !flows.some((other) => other.hasStreamed);
  const channel = endpointOf(CHANNEL, flow.url);
  const hasSent = flows.some(({ isWrite }) => isWrite);
  flow.isReconnect = !flow.isSocket && hasSent && flows.some(({ endpoint }) => endpoint === channel);
  const beganWithTurn = (series[0]?.startedAt ?? 0) - (flows[0]?.startedAt ?? 0) < SILENCE_MS;
  if (!flow.isPoll || isTick || hasStreamed || !beganWithTurn) return;
  // Polls hold the turn open until one has brought something. They may never stop, so from then on only a change counts.
  flow.isBackground ||= series.some(({ change }) => change > MAX_KEEP_ALIVE_SIZE);
  flow.toleratedChange = isResting ? MAX_KEEP_ALIVE_SIZE : 0;
}

/** An open response may pause for as long as any turn. Once the reply has streamed, a pending GET is something else. */
function holdsTurnOpen(flow: Flow, hasStreamed: boolean): boolean {
  if (flow.closure || flow.isSocket || flow.isReconnect || (flow.isPoll && !flow.isStream)) return false;
  return flow.isWrite || flow.isStream || !hasStreamed;
}

/**
 * Null while a response is open. `mayComeElsewhere`: if nothing has streamed yet, the reply may still come by a channel
 * that was open before the send.
 */
export function quietAt(flows: Flow[], mayComeElsewhere: boolean): number | null {
  const hasStreamed = flows.some(({ isStream }) => isStream);
  if (flows.some((flow) => holdsTurnOpen(flow, hasStreamed))) return null;
  const hasStreamedResponse = flows.some(({ isStream, isSocket }) => isStream && !isSocket);
  const patience = (flow: Flow): number => {
    // A socket that only acknowledged something is not where a reply that streamed by a request goes on.
    if (flow.isSocket) return flow.closure || (hasStreamedResponse && !flow.isStream) ? AFTER_CLOSE_MS : SILENCE_MS;
    if (flow.isReconnect) return SILENCE_MS;
    return (mayComeElsewhere || flow.isPoll) && !hasStreamed ? SILENCE_MS : AFTER_CLOSE_MS;
  };
  return Math.max(0, ...flows.map((flow) => flow.activeAt + patience(flow)));
}
