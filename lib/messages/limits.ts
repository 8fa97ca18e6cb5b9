/** Limits on what a page may tell the background. The page runtime keeps to them; the relay and background enforce them. */

export const LONGEST_ID = 200;
export const MOST_IDS = 24;
export const LONGEST_TITLE = 120;
export const LONGEST_PATH = 600;
export const MOST_LISTED_ASKS = 50;
export const MOST_SHAPES = 5;
export const LONGEST_SHAPE = 200;
export const LONGEST_HOLD_MS = 120_000;

export const MOST_SIGNALS_IN_BATCH = 500;
export const LONGEST_BATCH_TEXT = 1_000_000;

/** A tab may send a burst of signals, and then so many a second. */
export const SIGNAL_BURST = 5000;
export const SIGNALS_PER_SECOND = 600;

export const MOST_THREADS_PER_TAB = 1000;

/** Printable ASCII with no spaces: enough for any site's ids, and never a sentence. */
export const ID_PATTERN = /^[\x21-\x7e]+$/;
