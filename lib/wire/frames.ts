import { latch } from './latch';
import { enforce } from './limits';
import type { Sink } from './sink';

export interface Frame {
  flags: number;
  /** A copy, which may be kept. */
  payload: Uint8Array;
}

const HEADER_LENGTH = 5;

/** Frames of a flag byte, a 4-byte big-endian length and a payload, as in Connect and gRPC-Web. A cut one is dropped. */
export function frames(onFrame: (frame: Frame) => void): Sink {
  const header = new Uint8Array(HEADER_LENGTH);
  const fields = new DataView(header.buffer);
  let target = header;
  let filled = 0;

  function finishTarget(): void {
    filled = 0;
    if (target === header) {
      const length = fields.getUint32(1);
      enforce('frame', length);
      target = new Uint8Array(length);
      if (length > 0) return;
    }
    const payload = target;
    target = header;
    onFrame({ flags: fields.getUint8(0), payload });
  }

  return latch({
    push(chunk: Uint8Array | string): void {
      const bytes = typeof chunk === 'string' ? new TextEncoder().encode(chunk) : chunk;
      let at = 0;
      while (at < bytes.length) {
        const piece = bytes.subarray(at, at + target.length - filled);
        target.set(piece, filled);
        filled += piece.length;
        at += piece.length;
        if (filled === target.length) finishTarget();
      }
    },
    end(): void {},
  });
}
