import type { ResponseHead } from '../../providers/types';
import { safely } from '../safely';
import { type WatchedBody, watchedBranch } from './body';
import { bodyOf, cancel, clone, read, readerOf, setTimer } from './natives';
import { ignore } from './patch';

/** The most that is made to wait in the page's own branch. */
const MAX_BYTES = 1024 * 1024;
const SMALL_BYTES = 16 * 1024;
const UNREAD_AFTER_MS = 50;
const STREAM_TYPE = /stream|ndjson|jsonl|connect\+|grpc/;

/**
 * A page often looks at the status alone, so a body that it may never read is read from a clone: an error or a small
 * one at once, and any other that is no stream once the page has left it untouched.
 */
export function readAheadIfNeeded(response: Response, head: ResponseHead): void {
  const start = (): void => safely(() => readAhead(response));
  const isStream = STREAM_TYPE.test(head.contentType);
  const isSmall = Number(head.header('content-length') ?? Infinity) <= SMALL_BYTES;
  if (head.status >= 400 || (isSmall && !isStream)) start();
  else if (!isStream) setTimer(start, UNREAD_AFTER_MS);
}

function readAhead(response: Response): void {
  const stream = bodyOf(response);
  const branch = watchedBranch(stream);
  if (!branch || branch.exposed || branch.reading || stream?.locked) return;
  const copy = bodyOf(clone.call(response));
  branch.split([bodyOf(response)]);
  if (copy) drain(readerOf(copy), branch.body);
}

async function drain(reader: ReadableStreamDefaultReader<Uint8Array>, body: WatchedBody): Promise<void> {
  function stop(): void {
    body.stopReadingAhead = undefined;
    cancel.call(reader).catch(ignore);
  }

  body.stopReadingAhead = stop;
  try {
    for (let offset = 0; offset < MAX_BYTES; ) {
      const result = await read.call(reader);
      if (result.done) return body.close('ended');
      body.deliver(result.value, offset);
      offset += result.value.length;
    }
    stop();
  } catch (error) {
    body.fail(error);
  }
}
