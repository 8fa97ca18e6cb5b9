import { everyLine } from './lines';
import type { Sink } from './sink';
import { TextBuffer } from './text-buffer';

export interface ServerSentEvent {
  event: string;
  data: string;
  /** Only where this event gave one. */
  id?: string;
}

/** Server-sent events. Unlike EventSource, it also dispatches a last event that lacks its closing blank line. */
export function sse(onEvent: (event: ServerSentEvent) => void): Sink {
  const earlierData = new TextBuffer('line');
  let lastData: string | undefined;
  let name = '';
  let id: string | undefined;

  function dispatch(): void {
    let event: ServerSentEvent | undefined;
    if (lastData !== undefined) {
      event = { event: name || 'message', data: earlierData.take(lastData) };
      if (id !== undefined) event.id = id;
    }
    lastData = id = undefined;
    name = '';
    if (event) onEvent(event);
  }

  function readField(line: string): void {
    const colon = line.indexOf(':');
    const field = colon === -1 ? line : line.slice(0, colon);
    const value = colon === -1 ? '' : line.slice(line[colon + 1] === ' ' ? colon + 2 : colon + 1);
    if (field === 'data') {
      if (lastData !== undefined) earlierData.add(`${lastData}\n`);
      lastData = value;
    } else if (field === 'event') name = value;
    else if (field === 'id') id = value;
  }

  return everyLine((line) => (line === '' ? dispatch() : readField(line)), dispatch);
}
