import { Gunzip, gunzipSync } from 'fflate';
import { joined } from './bytes';
import { enforce, LimitError } from './limits';

/** The most bytes that deflate can make of one. */
const MAX_EXPANSION = 1032;
/** So one step overshoots the limit by about 4 MB at most. */
const STEP = 4096;
/** Twice the largest stored block. fflate copies all the input that it is holding at each step, which must stay little. */
const MAX_IDLE_STEPS = 32;
const HEADER_AND_TRAILER = 18;

/** Undefined when the bytes are malformed or cut. Throws `LimitError` as soon as they inflate past the limit. */
export function gunzip(bytes: Uint8Array): Uint8Array | undefined {
  if (!isGzip(bytes)) return undefined;
  try {
    const inflated = bytes.length <= STEP ? inflateAtOnce(bytes) : inflateInSteps(bytes);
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

/** Twenty times as fast as a stream for a small frame. The spare byte shows when more comes out than was stated. */
function inflateAtOnce(bytes: Uint8Array): Uint8Array {
  return gunzipSync(bytes, { out: new Uint8Array(Math.min(statedSize(bytes), bytes.length * MAX_EXPANSION) + 1) });
}

function inflateInSteps(bytes: Uint8Array): Uint8Array {
  const pieces: Uint8Array[] = [];
  let size = 0;
  let idleSteps = 0;
  const stream = new Gunzip((piece) => {
    if (piece.length === 0) return;
    idleSteps = 0;
    size += piece.length;
    enforce('inflated', size);
    pieces.push(piece);
  });
  stream.onmember = (): never => {
    throw new Error('More than one gzip member');
  };
  for (let at = 0; at < bytes.length; at += STEP) {
    if (++idleSteps > MAX_IDLE_STEPS) throw new Error('Gzip that gives nothing');
    stream.push(bytes.subarray(at, at + STEP), at + STEP >= bytes.length);
  }
  return joined(pieces, size);
}
