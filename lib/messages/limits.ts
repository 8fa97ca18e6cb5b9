/** Limits on what a page may tell the background. The page runtime keeps to them; the relay and background enforce them. */

export const MAX_ID_LENGTH = 200;
export const MAX_IDS = 24;
export const MAX_TITLE_LENGTH = 120;
export const MAX_PATH_LENGTH = 600;
export const MAX_LISTED_ASKS = 50;
export const MAX_SHAPES = 5;
export const MAX_SHAPE_LENGTH = 200;
export const MAX_OUTLINE_ENTRIES = 20;
export const MAX_OUTLINE_KEYS = 40;
export const MAX_HOLD_MS = 120_000;

export const MAX_SIGNALS_IN_BATCH = 500;
export const MAX_BATCH_CHARACTERS = 1_000_000;

/** A tab may send a burst of signals, and then so many a second. */
export const SIGNAL_BURST = 5000;
export const SIGNALS_PER_SECOND = 600;

export const MAX_THREADS_PER_TAB = 1000;

/** Printable ASCII with no spaces: enough for any site's ids, and never a sentence. */
export const ID_PATTERN = /^[\x21-\x7e]+$/;
