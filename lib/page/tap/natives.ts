/** The browser's own functions, taken before the page or the tap wraps them, so that our calls are seen by neither. */

export const setTimer = setTimeout.bind(globalThis);
export const clearTimer = clearTimeout.bind(globalThis);

export const { getReader, pipeTo } = ReadableStream.prototype;
export const { read, cancel, releaseLock } = ReadableStreamDefaultReader.prototype;
export const { clone } = Response.prototype;
export const NativeResponse = Response;
export const NativeStream = ReadableStream;

const body = Object.getOwnPropertyDescriptor(Response.prototype, 'body')?.get;

export function bodyOf(response: Response): ReadableStream | null {
  return body?.call(response);
}

export function readerOf(stream: ReadableStream): ReadableStreamDefaultReader<Uint8Array> {
  return getReader.call(stream) as ReadableStreamDefaultReader<Uint8Array>;
}
