/** Small named values that are stored beside the threads. Each part of the background defines its own. */

/** Replace the value, never change it in place: that is how a change is noticed. Use it only inside a step. */
export interface Stored<Value> {
  value: Value;
}

export function dropEntries<Value>(
  table: Stored<Record<string, Value>>,
  isDropped: (key: string, value: Value) => boolean,
): void {
  const entries = Object.entries(table.value);
  const left = entries.filter(([key, value]) => !isDropped(key, value));
  if (left.length < entries.length) table.value = Object.fromEntries(left);
}

export class StoredValues {
  private loaded: Record<string, unknown> = {};
  private readonly current = new Map<string, unknown>();
  private readonly changed = new Set<string>();

  /** `restore` gets what was stored, or undefined, when the value is first used. */
  define<Value>(name: string, restore: (stored: unknown) => Value): Stored<Value> {
    const read = (): Value => {
      if (!this.current.has(name)) this.current.set(name, restore(this.loaded[name]));
      return this.current.get(name) as Value;
    };
    const write = (value: Value): void => {
      if (value !== read()) this.changed.add(name);
      this.current.set(name, value);
    };
    return Object.defineProperty({} as Stored<Value>, 'value', { get: read, set: write });
  }

  /** For a value that only this version of the extension can have written, and so needs no check. */
  defineUnchecked<Value>(name: string, initial: Value): Stored<Value> {
    return this.define(name, (stored) => (stored ?? initial) as Value);
  }

  load(stored: Record<string, unknown>): void {
    this.loaded = stored;
    this.current.clear();
    this.changed.clear();
  }

  takeChanges(): Record<string, unknown> {
    const changes = [...this.changed].map((name) => [
      name,
      this.current.has(name) ? this.current.get(name) : this.loaded[name],
    ]);
    this.changed.clear();
    return Object.fromEntries(changes);
  }

  /** After the store was emptied: the next commit writes every value again. */
  markAllChanged(): void {
    for (const name of [...Object.keys(this.loaded), ...this.current.keys()]) this.changed.add(name);
  }

  /** Returns every value but the named ones to its default. */
  reset(...except: string[]): void {
    this.loaded = Object.fromEntries(Object.entries(this.loaded).filter(([name]) => except.includes(name)));
    for (const name of this.current.keys()) if (!except.includes(name)) this.current.delete(name);
    this.changed.clear();
  }
}
