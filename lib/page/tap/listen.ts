import { addEventListener, removeEventListener } from './natives';
import { quietly } from './patch';

/** Listens without letting a fault of ours show as an error of the page's. Gives the way to stop. */
export function listen<E extends Event>(target: EventTarget, type: string, onEvent: (event: E) => void): () => void {
  const guarded = (event: Event): void => quietly(() => onEvent(event as E));
  addEventListener.call(target, type, guarded, true);
  return () => removeEventListener.call(target, type, guarded, true);
}
