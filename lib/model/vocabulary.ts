/** The enums that the whole product shares. */

/** `hosted` sites are built in. The user adds a `self_hosted` product, or any other site as `generic`, by its address. */
export type ProviderKind = 'hosted' | 'self_hosted' | 'generic' | 'agent';

export const STATES = [
  'inactive',
  'running',
  'waiting_for_user',
  'completed',
  'blocked',
  'stalled',
  'unknown',
] as const;
export type State = (typeof STATES)[number];

export const ASK_REASONS = ['permission', 'question', 'sign_in', 'continue'] as const;
export type AskReason = (typeof ASK_REASONS)[number];

/** `auth`: the user is signed out of the site. `model_key`: the model's API refused the key that it was given. */
export const FAILURE_REASONS = [
  'auth',
  'model_key',
  'rate_limit',
  'policy',
  'provider',
  'execution',
  'network',
] as const;
export type FailureReason = (typeof FAILURE_REASONS)[number];

export const UNKNOWN_REASONS = [
  'no_evidence',
  'no_result',
  'contradictory',
  'unsupported',
  'detached',
  'tab_closed',
  'tab_asleep',
  'tab_crashed',
  'offline',
  'over_limit',
  'process_exit',
  'expired',
] as const;

export const REASONS = [
  ...ASK_REASONS,
  ...FAILURE_REASONS,
  ...UNKNOWN_REASONS,
  'silence_timeout',
  'went_quiet',
  'stopped',
  'answered',
] as const;
export type Reason = (typeof REASONS)[number];

/** Ordered from least to most pressing. */
export const ATTENTIONS = ['none', 'informational', 'user_action', 'urgent_recovery'] as const;
export type Attention = (typeof ATTENTIONS)[number];

export const CONFIDENCES = ['explicit', 'inferred', 'fallback'] as const;
export type Confidence = (typeof CONFIDENCES)[number];

export const SOURCES = ['wire', 'record', 'lifecycle', 'page', 'heuristic', 'hook', 'process', 'file'] as const;
export type Source = (typeof SOURCES)[number];

/** An event that the site or the agent reported as it happened. */
export function isLiveSource(source: Source): boolean {
  return source === 'wire' || source === 'hook';
}

/** The provider's own word, live or from its records. */
export function isExplicitSource(source: Source): boolean {
  return isLiveSource(source) || source === 'record';
}

/** Why an observation changed nothing. */
export const IGNORE_REASONS = [
  'no_turn', // the thread has no turn for it to belong to
  'older_turn', // its ids are those of an earlier turn
  'unknown_id', // an end or a break under ids that no turn has claimed
  'before_turn', // it is dated before the current turn began
  'before_end', // work that is dated before the turn's end
  'turn_ended', // the turn is over, and this cannot reopen it
  'traffic_decides', // a page marker or unread traffic, on a turn whose traffic is understood
  'drawn_at_load', // a running marker that a page drew as it loaded, over a known end
  'not_awaited', // meant for a turn that lost its tab, and this is not one
  'duplicate', // it says what was already known
] as const;
export type IgnoreReason = (typeof IGNORE_REASONS)[number];

/** What a turn is doing, which sets how long it may stay silent. */
export const PHASES = ['streaming', 'thinking', 'background'] as const;
export type Phase = (typeof PHASES)[number];

/** What a running turn is doing, where the provider says so. It is shown, and decides nothing. */
export const WORK_DETAILS = ['thinking', 'using_tools', 'retrying', 'background'] as const;
export type WorkDetail = (typeof WORK_DETAILS)[number];

/** What is known beyond the state. `truncated`: the reply was cut at its output limit. */
export type Detail = WorkDetail | 'truncated';

export const ALERT_KINDS = ['needs_you', 'finished', 'blocked', 'went_quiet', 'stalled', 'lost_track'] as const;
export type AlertKind = (typeof ALERT_KINDS)[number];

/** Why a true state raised no notification, or has not yet. */
export const WITHHELD_REASONS = [
  'seen',
  'in_front',
  'held',
  'history',
  'muted',
  'snoozed',
  'switched_off',
  'paused',
  'quiet_hours',
  'told_today',
  'short_turn',
  'batched',
] as const;
export type WithheldReason = (typeof WITHHELD_REASONS)[number];
