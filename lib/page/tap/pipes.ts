import { watchedBranch } from './body';
import { pipeTo } from './natives';
import { ignore, quietly, wrapMethod } from './patch';
import { Relay } from './relay';

export function tapPipes(): void {
  const streams = ReadableStream.prototype;
  wrapMethod<ReadableStream, Promise<void>>(streams, 'pipeTo', (native, source, args) => {
    return quietly(() => relayedPipe(source, args[0], args[1])) ?? Reflect.apply(native, source, args);
  });
  wrapMethod<ReadableStream, ReadableStream>(streams, 'pipeThrough', (native, source, args) => {
    return quietly(() => relayedPipeThrough(source, args[0], args[1])) ?? Reflect.apply(native, source, args);
  });
}

function relayedPipeThrough(source: ReadableStream, pair: unknown, options: unknown): ReadableStream | undefined {
  if (!watchedBranch(source)) return undefined;
  const { readable, writable } = pair as ReadableWritablePair;
  const piped = readable instanceof ReadableStream ? relayedPipe(source, writable, options) : undefined;
  return piped?.catch(ignore) && readable;
}

/** Undefined where the stream is not watched or the call is wrong, which the browser must refuse in its own words. */
function relayedPipe(source: ReadableStream, target: unknown, options: unknown): Promise<void> | undefined {
  const branch = watchedBranch(source);
  if (!branch || source.locked || !(target instanceof WritableStream) || target.locked || !isPipeOptions(options)) {
    return undefined;
  }
  const relay = new Relay(branch, source);
  return pipeTo.call(relay.stream, target, options).finally(() => relay.release());
}

function isPipeOptions(options: unknown): options is StreamPipeOptions | undefined {
  if (options === undefined || options === null) return true;
  const { signal } = options as StreamPipeOptions;
  return typeof options === 'object' && (signal === undefined || signal instanceof AbortSignal);
}
