/** A map that forgets its least recently written entry, for state that lives as long as a page. */
export class BoundedMap<Key, Value> extends Map<Key, Value> {
  readonly #limit: number;

  constructor(limit: number) {
    super();
    this.#limit = limit;
  }

  override set(key: Key, value: Value): this {
    this.delete(key);
    if (this.size >= this.#limit) this.delete(this.keys().next().value as Key);
    return super.set(key, value);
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
