/** Takes a body piece by piece: bytes from fetch, text from XHR and EventSource. Pieces may be split anywhere. */
export interface Sink {
  push(chunk: Uint8Array | string): void;
  /** The body was read to its end. Not called when it was aborted or failed. */
  end(): void;
  /** Takes the page's own parsed JSON in place of the body, which saves parsing it twice. Read it at once, and keep none. */
  parsed?(value: unknown): void;
}
