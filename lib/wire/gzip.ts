import { Gunzip } from 'fflate';
import { enforce, LimitError } from './limits';

/** Deflate expands about a thousandfold at most, so one step overshoots the limit by no more than 4 MB. */
const STEP = 4096;
const HEADER_AND_TRAILER = 18;

/** Undefined when the bytes are malformed or cut. Throws `LimitError` as soon as they inflate past the limit. */
export function gunzip(bytes: Uint8Array): Uint8Array | undefined {
  if (!isGzip(bytes)) return undefined;
  try {
    const inflated = inflate(bytes);
    return inflated.length === statedSize(bytes) ? inflated : undefined;
  } catch (error) {
    if (error instanceof LimitError) throw error;
    return undefined;
  }
}

/** The bytes as they are, unless they are well-formed gzip. */
export function gunzipIfNeeded(bytes: Uint8Array): Uint8Array {
  return gunzip(bytes) ?? bytes;
}

function isGzip(bytes: Uint8Array): boolean {
  return bytes.length >= HEADER_AND_TRAILER && bytes[0] === 0x1f && bytes[1] === 0x8b;
}

function statedSize(bytes: Uint8Array): number {
  return new DataView(bytes.buffer, bytes.byteOffset).getUint32(bytes.length - 4, true);
}

function inflate(bytes: Uint8Array): Uint8Array {
  const pieces: Uint8Array[] = [];
  let size = 0;
  const stream = new Gunzip((piece) => {
    size += piece.length;
    enforce('inflated', size);
    pieces.push(piece);
  });
  for (let at = 0; at < bytes.length; at += STEP) stream.push(bytes.subarray(at, at + STEP), at + STEP >= bytes.length);

  const inflated = new Uint8Array(size);
  let at = 0;
  for (const piece of pieces) {
    inflated.set(piece, at);
    at += piece.length;
  }
  return inflated;
}
