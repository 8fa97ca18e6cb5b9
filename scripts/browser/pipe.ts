import type { ChildProcess } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';

/** The DevTools protocol on a browser's file descriptors 3 and 4: JSON messages, each ended by a zero byte. */
export interface DevToolsPipe {
  send(message: object): void;
  close(): void;
  onmessage?(message: object): void;
  onclose?(): void;
}

export function openPipe(browser: ChildProcess): DevToolsPipe {
  const [input, output] = browser.stdio.slice(3) as [Writable, Readable];
  const pipe: DevToolsPipe = {
    send: (message) => void input.write(`${JSON.stringify(message)}\0`),
    close: () => void input.end(),
  };
  let partial = '';
  output.setEncoding('utf8').on('data', (chunk: string) => {
    const [first, ...rest] = chunk.split('\0');
    const messages = [partial + first, ...rest];
    partial = messages.pop() ?? '';
    // One task each, so that a driver has acted on a message before it gets the next.
    for (const message of messages) setImmediate(() => pipe.onmessage?.(JSON.parse(message)));
  });
  output.once('close', () => setImmediate(() => pipe.onclose?.()));
  // A pipe breaks only when the browser has gone, which `close` reports.
  for (const stream of [input, output]) stream.on('error', () => {});
  return pipe;
}

/** One command at a time, before any driver takes the pipe over. */
export function call<Result>(pipe: DevToolsPipe, method: string, params: object = {}): Promise<Result> {
  return new Promise((resolve, reject) => {
    pipe.onmessage = ({ result, error }: { result?: Result; error?: { message: string } }) => {
      if (result) resolve(result);
      else reject(new Error(`The browser refused ${method}: ${error?.message}`));
    };
    pipe.send({ id: 1, method, params });
  });
}
