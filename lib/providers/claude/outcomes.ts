import { asking } from '../shared/outcome';
import type { Outcome } from '../types';

/** The page retries an overload, a server error or a broken connection by itself, for about this long. */
export const RETRY_GRACE_MS = 30_000;

/** The id of the ask that a Continue button stands for. A turn has one at most. */
export const CONTINUE_ASK = 'continue';
export const CUT_SHORT = asking('continue', CONTINUE_ASK);

/** When background work ends the model usually replies once more, which revokes this completion. */
export const COMPLETED_WITH_HOLD: Outcome = { kind: 'completed', holdMs: 5000 };
