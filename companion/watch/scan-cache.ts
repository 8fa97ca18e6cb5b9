/** Keeps what the last scan used, and lets go of the rest. */
export class ScanCache<Value> {
  readonly #values = new Map<string, Value>();
  readonly #used = new Set<string>();
  readonly #release: (value: Value) => void;

  constructor(release: (value: Value) => void = () => {}) {
    this.#release = release;
  }

  use(key: string, create: () => Value): Value {
    const value = this.#values.get(key) ?? create();
    this.#values.set(key, value);
    this.#used.add(key);
    return value;
  }

  peek(key: string): Value | undefined {
    return this.#values.get(key);
  }

  entries(): [string, Value][] {
    return [...this.#values];
  }

  clear(): void {
    this.#used.clear();
    this.sweep();
  }

  /** Call it after each scan. */
  sweep(): void {
    for (const [key, value] of this.#values) {
      if (this.#used.has(key)) continue;
      this.#values.delete(key);
      this.#release(value);
    }
    this.#used.clear();
  }
}
