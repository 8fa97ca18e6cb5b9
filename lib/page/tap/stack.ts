/** This script's address, as stack traces give it. Firefox gives none for a script in the page's world. */
const OWN_SCRIPT = /chrome-extension:\/\/[^\s:)]+/.exec(new Error().stack ?? '')?.[0];

/**
 * The error of a failed `fetch` has the stack of its call, with our wrapper on top. Error trackers drop errors that seem
 * to come from an extension, and so would drop the site's own.
 */
export function removeOwnFrames(error: unknown): void {
  if (!OWN_SCRIPT || !(error instanceof Error) || !error.stack?.includes(OWN_SCRIPT)) return;
  error.stack = error.stack
    .split('\n')
    .filter((frame) => !frame.includes(OWN_SCRIPT))
    .join('\n');
}
