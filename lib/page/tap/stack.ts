const EXTENSION_SCRIPT = /chrome-extension:\/\/[^\s:)]+/;

/**
 * The error of a failed `fetch` has the stack of its call, with our wrapper on top. Error trackers drop errors that seem
 * to come from an extension, and so would drop the site's own. Firefox gives no address for our script.
 */
export function removeOwnFrames(error: unknown): void {
  if (!(error instanceof Error)) return;
  // Not kept from load time, where making a stack would have the browser parse this whole script again.
  const ownScript = EXTENSION_SCRIPT.exec(new Error().stack ?? '')?.[0];
  if (!ownScript || !error.stack?.includes(ownScript)) return;
  error.stack = error.stack
    .split('\n')
    .filter((frame) => !frame.includes(ownScript))
    .join('\n');
}
