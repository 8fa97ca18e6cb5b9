import type { OutlineEntry } from '../../lib/messages/signals';

function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}

function describeEntry(entry: OutlineEntry): string[] {
  const { method, host, path, status, type, sentBytes, receivedBytes, chunks, startMs, endMs, closed } = entry;
  const keys = (label: string, names: string[]): string[] =>
    names.length > 0 ? [`    ${label}: ${names.join(' ')}`] : [];
  const end = endMs === undefined ? 'still open' : `${closed} at ${seconds(endMs)}`;
  return [
    `  ${[method, host + path, status, type].filter(Boolean).join(' ')}`,
    `    began at ${seconds(startMs)}, ${end}; ${sentBytes} bytes sent, ${receivedBytes} received in ${chunks} pieces`,
    ...keys('request keys', entry.requestKeys),
    ...keys('response keys', entry.keys),
  ];
}

/** The requests and sockets that followed the send, as lines to print. */
export function describeOutline(outline: OutlineEntry[]): string[] {
  return outline.length > 0 ? ['What followed the send:', ...outline.flatMap(describeEntry)] : [];
}
