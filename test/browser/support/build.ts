import { build } from 'wxt';

/** Playwright's global setup, so that no suite runs against a stale build. */
export default async function buildExtension(): Promise<void> {
  await build({
    logger: { ...console, level: 1, info() {}, log() {}, debug() {}, success() {}, fatal: console.error },
  });
}
