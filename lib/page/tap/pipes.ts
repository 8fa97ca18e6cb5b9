import { safely } from '../safely';
import { watchedBranch } from './body';
import { pipeTo } from './natives';
import { PassThrough } from './pass-through';
import { ignore, wrapMethod } from './patch';

export function tapPipes(): void {
  const streams = ReadableStream.prototype;
  wrapMethod<ReadableStream, Promise<void>>(streams, 'pipeTo', (native, source, args) => {
    return safely(() => watchedPipe(source, args[0], args[1])) ?? Reflect.apply(native, source, args);
  });
  wrapMethod<ReadableStream, ReadableStream>(streams, 'pipeThrough', (native, source, args) => {
    return safely(() => watchedPipeThrough(source, args[0], args[1])) ?? Reflect.apply(native, source, args);
  });
}

function watchedPipeThrough(source: ReadableStream, pair: unknown, options: unknown): ReadableStream | undefined {
  if (!watchedBranch(source)) return undefined;
  const { readable, writable } = pair as ReadableWritablePair;
  const piped = readable instanceof ReadableStream ? watchedPipe(source, writable, options) : undefined;
  return piped?.catch(ignore) && readable;
}

/** Undefined where the stream is not watched or the call is wrong, which the browser must refuse with its own error. */
function watchedPipe(source: ReadableStream, target: unknown, options: unknown): Promise<void> | undefined {
  const branch = watchedBranch(source);
  if (!branch || source.locked || !(target instanceof WritableStream) || target.locked || !isPipeOptions(options)) {
    return undefined;
  }
  // After a pipe that does not cancel, the page may read on from the source, and would miss what we hold.
  const passThrough = new PassThrough(branch, source, { readsAhead: !options?.preventCancel });
  return pipeTo.call(passThrough.stream, target, options).finally(() => passThrough.release());
}

function isPipeOptions(options: unknown): options is StreamPipeOptions | undefined {
  if (options === undefined || options === null) return true;
  const { signal } = options as StreamPipeOptions;
  return typeof options === 'object' && (signal === undefined || signal instanceof AbortSignal);
}
