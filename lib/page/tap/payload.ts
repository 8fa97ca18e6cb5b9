import { LIMITS } from '../../wire/limits';

export type Data = Uint8Array | string;

/** Null: none, or unreadable. A promise never rejects. */
export type Payload = Data | null | Promise<Data | null>;

/** What a page sends or receives in one piece. Buffers are copied, as the page may reuse them. A stream is left alone. */
export function payloadOf(value: unknown): Payload {
  if (typeof value === 'string') return value;
  if (value instanceof ArrayBuffer) return new Uint8Array(value).slice();
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength).slice();
  if (value instanceof URLSearchParams) return value.toString();
  if (value instanceof FormData) return urlEncoded(value);
  if (value instanceof Blob) return bytesOf(value);
  return null;
}

/** Text is counted in UTF-16 units. */
export function sizeOf(value: unknown): number {
  if (typeof value === 'string') return value.length;
  return value instanceof Blob ? value.size : ((value as ArrayBuffer | null)?.byteLength ?? 0);
}

/** The body of a `Request`, which must be taken before it is sent. */
export function payloadOfRequest(request: Request): Payload {
  if (request.body && isPageStream(request.body)) return null;
  return request.clone().blob().then(bytesOf, unreadable);
}

/** The browser's own bodies are byte streams, which alone give this kind of reader. */
function isPageStream(body: ReadableStream): boolean {
  try {
    body.getReader({ mode: 'byob' }).releaseLock();
    return false;
  } catch {
    return true;
  }
}

function urlEncoded(form: FormData): string {
  const fields = new URLSearchParams();
  form.forEach((value, name) => {
    if (typeof value === 'string') fields.append(name, value);
  });
  return fields.toString();
}

function bytesOf(blob: Blob): Payload {
  if (blob.size === 0 || blob.size > LIMITS.body) return null;
  return blob.arrayBuffer().then((buffer) => new Uint8Array(buffer), unreadable);
}

function unreadable(): null {
  return null;
}
