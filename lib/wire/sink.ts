/** Takes a body piece by piece: bytes from fetch, text from XHR and EventSource. Pieces may be split anywhere. */
export interface Sink {
  push(chunk: Uint8Array | string): void;
  /** The body was read to its end. Not called when it was aborted or failed. */
  end(): void;
}
