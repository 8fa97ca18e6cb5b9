/** The size for a table of turns or threads that may all be running at once. */
export const MAX_LIVE_TURNS = 1000;

interface Liveness<Key, Value> {
  /** A live entry is evicted only when every other is live too. */
  isLive?(value: Value, key: Key): boolean;
  /** A live entry was evicted, which the user must hear of. */
  onOverflow?(value: Value, key: Key): void;
}

/** A map that evicts its least recently written entry that is not live, for state that lasts as long as a page. */
export class BoundedMap<Key, Value> extends Map<Key, Value> {
  readonly #limit: number;
  readonly #liveness: Liveness<Key, Value>;

  constructor(limit: number, liveness: Liveness<Key, Value> = {}) {
    super();
    this.#limit = limit;
    this.#liveness = liveness;
  }

  override set(key: Key, value: Value): this {
    this.delete(key);
    if (this.size >= this.#limit) this.#evict();
    return super.set(key, value);
  }

  #evict(): void {
    for (const [key, value] of this) {
      if (this.#liveness.isLive?.(value, key)) continue;
      this.delete(key);
      return;
    }
    const [key, value] = this.entries().next().value as [Key, Value];
    this.delete(key);
    this.#liveness.onOverflow?.(value, key);
  }
}

/** A set that forgets its oldest member. */
export class BoundedSet<Value> extends Set<Value> {
  readonly #limit: number;

  constructor(limit: number) {
    super();
    this.#limit = limit;
  }

  override add(value: Value): this {
    if (!this.has(value) && this.size >= this.#limit) this.delete(this.values().next().value as Value);
    return super.add(value);
  }
}
