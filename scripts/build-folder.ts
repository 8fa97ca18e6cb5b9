import { resolve } from 'node:path';

/** Where builds go. `TURNWATCH_OUT` lets several run side by side. */
export const OUT_DIR = resolve(import.meta.dirname, '..', process.env.TURNWATCH_OUT ?? '.output');

export const CHROME_BUILD = resolve(OUT_DIR, 'chrome-mv3');

export const FIREFOX_BUILD = resolve(OUT_DIR, 'firefox-mv3');
