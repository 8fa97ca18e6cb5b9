import { safely } from './safely';

/** Taken before the page or the tap wraps them. */
const { addEventListener, removeEventListener } = EventTarget.prototype;

/** Listens in the capture phase, ahead of the page's own handlers. Returns the function that stops listening. */
export function listen<Type extends Event>(
  target: EventTarget,
  type: string,
  onEvent: (event: Type) => void,
  signal?: AbortSignal,
): () => void {
  const listener = (event: Event): void => safely(() => onEvent(event as Type));
  addEventListener.call(target, type, listener, { capture: true, signal });
  return () => removeEventListener.call(target, type, listener, true);
}

/** Posts one of `PAGE_EVENTS`. Only strings cross between the two worlds in every browser. False if it was cancelled. */
export function post(type: string, detail?: unknown): boolean {
  return document.dispatchEvent(new CustomEvent(type, { detail: JSON.stringify(detail ?? null), cancelable: true }));
}

export function onPost(type: string, onText: (text: string, event: Event) => void, signal?: AbortSignal): void {
  const receive = (event: CustomEvent<unknown>): void => {
    if (typeof event.detail === 'string') onText(event.detail, event);
  };
  listen(document, type, receive, signal);
}
