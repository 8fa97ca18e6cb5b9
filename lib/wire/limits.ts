const MEBI = 1024 * 1024;

/** The most that is ever held at once. Text is counted in UTF-16 units, the rest in bytes. A stream has no limit. */
export const LIMITS = {
  /** One line, or the data of one server-sent event. */
  line: 16 * MEBI,
  /** One length-prefixed frame. */
  frame: 16 * MEBI,
  /** A body that is read whole, or one value of a streamed JSON array, which may hold an image. */
  body: 32 * MEBI,
  inflated: 32 * MEBI,
  /** Brackets open at once in streamed JSON. */
  nesting: 512,
} as const;

export type Limit = keyof typeof LIMITS;

/** Reading must stop, and what was being read becomes unknown. */
export class LimitError extends Error {
  override readonly name = 'LimitError';

  /** By name, since the page's runtime and each adapter are bundled apart, with a copy of this class each. */
  static override [Symbol.hasInstance](value: unknown): value is LimitError {
    return value instanceof Error && value.name === 'LimitError';
  }

  constructor(
    readonly what: string,
    readonly max: number,
  ) {
    super(`Over the limit of ${max} for: ${what}`);
  }
}

export function enforce(limit: Limit, size: number): void {
  if (size > LIMITS[limit]) throw new LimitError(limit, LIMITS[limit]);
}
