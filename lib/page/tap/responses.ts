import { safely } from '../safely';
import { type Branch, isAbortError, knownBranch, watchedBranch } from './body';
import { bodyOf, NativeResponse } from './natives';
import { PassThrough } from './pass-through';
import { type Native, wrapGetter, wrapMethod } from './patch';
import { passPulse } from './pulses';

const WHOLE_READS = ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text'];

/** A response is known by its stream, so one that another wrapper builds around that stream is watched too. */
export function tapResponses(): void {
  const responses = Response.prototype;

  wrapGetter<Response, ReadableStream | null>(responses, 'body', (native, response) => {
    const stream = native.call(response);
    const branch = watchedBranch(stream);
    if (branch) branch.exposed = true;
    passPulse(response, stream);
    return stream;
  });

  wrapGetter<Response, boolean>(responses, 'bodyUsed', (native, response) => {
    return native.call(response) || knownBranch(bodyOf(response))?.passedThrough === true;
  });

  wrapMethod<Response, Response>(responses, 'clone', (native, response, args) => {
    const branch = safely(() => watchedBranch(bodyOf(response)));
    const copy = Reflect.apply(native, response, args);
    safely(() => branch?.split([bodyOf(response), bodyOf(copy)]));
    return copy;
  });

  for (const name of WHOLE_READS) {
    wrapMethod<Response, Promise<unknown>>(responses, name, (native, response, args) => {
      return safely(() => watchedRead(native, response, name)) ?? Reflect.apply(native, response, args);
    });
  }
}

/** A long history is the largest body that we read, and the page is about to parse it anyway. */
function sharedJson(parsing: Promise<unknown>, branch: Branch): Promise<unknown> {
  const { body } = branch;
  const finish = (value: unknown): unknown => {
    body.tapped.parsed(value);
    body.close('ended');
    return value;
  };
  branch.reading = true;
  return parsing.then(finish, (error: unknown) => {
    if (error instanceof SyntaxError) finish(undefined);
    else body.fail(error);
    throw error;
  });
}

/** The browser still makes the result, so that parsing and its errors are its own. */
function watchedRead(native: Native<Promise<unknown>>, response: Response, name: string): Promise<unknown> | undefined {
  const source = bodyOf(response);
  const branch = watchedBranch(source);
  if (!source || !branch || source.locked || response.bodyUsed) return undefined;
  if (name === 'json' && branch.body.isUnread && branch.body.tapped.takesParsed) {
    return sharedJson(native.call(response), branch);
  }
  const passThrough = new PassThrough(branch, source);
  const standIn = new NativeResponse(passThrough.stream, { headers: response.headers });
  return native.call(standIn).catch((error: unknown) => {
    // A response that the page built fails as the stand-in does. One from `fetch` tells an abort from a network error,
    // where the stand-in calls every failure a network error in Chromium, and an abort in Firefox.
    if (!passThrough.failure || response.type === 'default') throw error;
    const aborted = branch.body.closureOf(passThrough.failure.error) === 'aborted';
    throw aborted === isAbortError(error) ? error : passThrough.failure.error;
  });
}
