import { type Branch, watchedBranch } from './body';
import { setTimer } from './natives';
import { afterConstructor, afterMethod, wrapMethod } from './patch';
import { noteRead, passPulse } from './pulses';

type Reader = ReadableStreamDefaultReader | ReadableStreamBYOBReader;
type Read = Promise<ReadableStreamReadResult<Uint8Array>>;

/** Wraps the ways to read a stream by hand. For one that is not watched, each costs a look-up and changes nothing. */
export function tapReaders(): void {
  const streams = ReadableStream.prototype;
  afterMethod<ReadableStream, Reader>(streams, 'getReader', (stream, _, reader) => follow(stream, reader));
  afterMethod<ReadableStream, ReadableStream[]>(streams, 'tee', (stream, _, halves) => {
    passPulse(stream, halves[0]);
    watchedBranch(stream)?.split(halves);
  });
  afterMethod<ReadableStream, unknown>(streams, 'cancel', (stream) => {
    if (!stream.locked) watchedBranch(stream)?.cancelled();
  });
  for (const { name, prototype } of [ReadableStreamDefaultReader, ReadableStreamBYOBReader]) {
    afterConstructor<Reader>(name, (reader, [stream]) => follow(stream as ReadableStream, reader));
    wrapMethod<Reader, Read>(prototype, 'read', (native, reader, args) => {
      const read = Reflect.apply(native, reader, args);
      noteRead(reader);
      return watchedBranch(reader)?.watchRead(read) ?? read;
    });
    afterMethod<Reader, unknown>(prototype, 'cancel', (reader) => watchedBranch(reader)?.cancelled());
    afterMethod<Reader, void>(prototype, 'releaseLock', (reader) => watchedBranch(reader)?.releasedBy(reader));
  }
  tapIterators();
}

function follow(stream: ReadableStream, reader: Reader): void {
  const branch = watchedBranch(stream);
  passPulse(stream, reader);
  if (branch) followReader(branch, reader);
}

/** A read also rejects for the page's own mistakes, so it is the reader's `closed` that tells of a failure. */
export function followReader(branch: Branch, reader: Reader): void {
  branch.readBy(reader);
  reader.closed.then(
    // This comes before the last read settles, and matters only if the page asks for no more.
    () => setTimer(() => branch.ended()),
    (error: unknown) => watchedBranch(reader)?.body.fail(error),
  );
}

function tapIterators(): void {
  const streams = ReadableStream.prototype;
  if (!streams.values) return;
  const iterators: object = Object.getPrototypeOf(new ReadableStream().values());
  const keepingOpen = new WeakSet<object>();

  afterMethod<ReadableStream, object>(streams, 'values', (stream, [options], iterator) => {
    const branch = watchedBranch(stream);
    passPulse(stream, iterator);
    branch?.readBy(iterator);
    if (branch && (options as ReadableStreamIteratorOptions | undefined)?.preventCancel) keepingOpen.add(iterator);
  });
  streams[Symbol.asyncIterator] = streams.values;

  wrapMethod<object, Read>(iterators, 'next', (native, iterator, args) => {
    const read = Reflect.apply(native, iterator, args);
    noteRead(iterator);
    const branch = watchedBranch(iterator);
    if (!branch) return read;
    read.catch((error: unknown) => branch.body.fail(error));
    return branch.watchRead(read);
  });
  wrapMethod<object, Promise<unknown>>(iterators, 'return', (native, iterator, args) => {
    const returned = Reflect.apply(native, iterator, args);
    const branch = watchedBranch(iterator);
    if (!branch) return returned;
    if (keepingOpen.has(iterator)) return returned.finally(() => branch.releasedBy(iterator));
    branch.cancelled();
    return returned;
  });
}
