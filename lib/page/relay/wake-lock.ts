/** Only in Firefox's content scripts: makes a function that belongs to the page. */
const { exportFunction } = globalThis as { exportFunction?: <Action>(action: Action, scope: Window) => Action };

let release: (() => void) | null = null;

/** Browsers do not freeze a tab that holds a Web Lock. A page on plain HTTP has none, unless it is on loopback. */
export function stayAwake(awake: boolean): void {
  if (awake === (release !== null)) return;
  release?.();
  release = null;
  if (!awake) return;
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  // Firefox may not look into what a function of ours returns, so both it and its promise must be the page's kind.
  const hold = (): Promise<void> => new window.Promise((resolve) => void held.then(() => resolve()));
  navigator.locks?.request('turnwatch', { mode: 'shared' }, exportFunction?.(hold, window) ?? hold).catch(() => {});
}
