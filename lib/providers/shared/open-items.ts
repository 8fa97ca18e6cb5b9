import { LimitError } from '../../wire/limits';

const MAX_ITEMS = 1000;

/** A turn's open asks, calls or sessions. None may be forgotten, so past the limit the turn becomes unknown. */
export class OpenItems<Key, Value> extends Map<Key, Value> {
  override set(key: Key, value: Value): this {
    if (this.size >= MAX_ITEMS && !this.has(key)) throw new LimitError('open items of a turn', MAX_ITEMS);
    return super.set(key, value);
  }
}
