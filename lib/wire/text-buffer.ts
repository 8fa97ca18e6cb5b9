import { enforce, type Limit } from './limits';

const PIECES_PER_BLOCK = 1024;

/** Gathers text up to a limit. Pieces are joined into blocks, or text sent by the byte would cost many times its size. */
export class TextBuffer {
  readonly #limit: Limit;
  #blocks = '';
  #pieces: string[] = [];
  #length = 0;

  constructor(limit: Limit) {
    this.#limit = limit;
  }

  add(piece: string): void {
    if (piece === '') return;
    this.#length += piece.length;
    enforce(this.#limit, this.#length);
    if (this.#pieces.push(piece) < PIECES_PER_BLOCK) return;
    this.#blocks += this.#pieces.join('');
    this.#pieces = [];
  }

  /** Empties the buffer, and gives what it held followed by `last`. */
  take(last = ''): string {
    enforce(this.#limit, this.#length + last.length);
    if (this.#length === 0) return last;
    const text = this.#blocks + this.#pieces.join('') + last;
    this.#blocks = '';
    this.#pieces = [];
    this.#length = 0;
    return text;
  }
}
