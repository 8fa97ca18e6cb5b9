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
  // Firefox's page may not look into a promise of ours, so there it must be the page's own kind.
  const hold = (): Promise<void> => new window.Promise((resolve) => void held.then(() => resolve()));
  navigator.locks?.request('turnwatch', { mode: 'shared' }, hold).catch(() => {});
}
