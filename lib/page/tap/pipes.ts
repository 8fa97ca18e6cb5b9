import { watchedBranch } from './body';
import { pipeTo } from './natives';
import { PassThrough } from './pass-through';
import { ignore, quietly, wrapMethod } from './patch';

export function tapPipes(): void {
  const streams = ReadableStream.prototype;
  wrapMethod<ReadableStream, Promise<void>>(streams, 'pipeTo', (native, source, args) => {
    return quietly(() => watchedPipe(source, args[0], args[1])) ?? Reflect.apply(native, source, args);
  });
  wrapMethod<ReadableStream, ReadableStream>(streams, 'pipeThrough', (native, source, args) => {
    return quietly(() => watchedPipeThrough(source, args[0], args[1])) ?? Reflect.apply(native, source, args);
  });
}

function watchedPipeThrough(source: ReadableStream, pair: unknown, options: unknown): ReadableStream | undefined {
  if (!watchedBranch(source)) return undefined;
  const { readable, writable } = pair as ReadableWritablePair;
  const piped = readable instanceof ReadableStream ? watchedPipe(source, writable, options) : undefined;
  return piped?.catch(ignore) && readable;
}

/** Undefined where the stream is not watched or the call is wrong, which the browser must refuse in its own words. */
function watchedPipe(source: ReadableStream, target: unknown, options: unknown): Promise<void> | undefined {
  const branch = watchedBranch(source);
  if (!branch || source.locked || !(target instanceof WritableStream) || target.locked || !isPipeOptions(options)) {
    return undefined;
  }
  const passage = new PassThrough(branch, source);
  return pipeTo.call(passage.stream, target, options).finally(() => passage.release());
}

function isPipeOptions(options: unknown): options is StreamPipeOptions | undefined {
  if (options === undefined || options === null) return true;
  const { signal } = options as StreamPipeOptions;
  return typeof options === 'object' && (signal === undefined || signal instanceof AbortSignal);
}
