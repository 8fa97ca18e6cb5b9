import { isSnoozed } from '../../alerts/ledger';
import { ROW_ACTIONS, type Row, type RowAction } from '../../messages/views';
import { openAsks } from '../../model/asks';
import { ATTENTIONS } from '../../model/vocabulary';
import type { Settings } from '../../settings/settings';
import { isUnderWay } from '../batch';
import { canRename } from '../commands/marking';
import { identityOf } from '../identity';
import type { ThreadRecord } from '../record';
import type { Assessment, ThreadTable } from '../thread-table';

function askingToolOf({ askingTool, facts: { turn } }: ThreadRecord, now: number): string | null {
  const ask = turn && openAsks(turn, now).at(-1);
  return ask && askingTool && (askingTool.askId ?? null) === ask.id ? askingTool.name : null;
}

/** Each of these changes something. Marks and snoozes are about an event, which a running or idle thread has not. */
function actionsOf(record: ThreadRecord, assessment: Assessment, settings: Settings, now: number): RowAction[] {
  const { conclusion, attention, listedAs } = assessment;
  const isSnoozedNow = isSnoozed(record.ledger, conclusion.event, now);
  const isQuiet = attention === 'none' && conclusion.event !== null;
  const isLeft = listedAs === 'unfinished' && conclusion.reason === 'detached';
  const offered: Record<RowAction, boolean> = {
    seen: attention === 'informational' || attention === 'urgent_recovery',
    dismissed: attention === 'user_action' || (isQuiet && isLeft),
    unread: isQuiet,
    snooze: attention !== 'none',
    unsnooze: isSnoozedNow,
    mute: !record.ledger.muted,
    unmute: record.ledger.muted,
    rename: canRename(record, settings),
  };
  return ROW_ACTIONS.filter((action) => offered[action]);
}

/** The sources fill in their own fields afterwards. */
function rowOf(record: ThreadRecord, assessment: Assessment, settings: Settings, now: number): Row {
  const { conclusion, attention } = assessment;
  const { state, reason, detail, confidence, source, turnId, activityAt, since, resetAt, event } = conclusion;
  const { turn } = record.facts;
  const isWaiting = state === 'waiting_for_user';
  return {
    ...identityOf(record),
    ...{ state, reason, detail, confidence, attention, source, turnId, activityAt, since, resetAt },
    ...{ tabIds: [], placeholder: false, needsReload: false },
    askingTool: isWaiting ? askingToolOf(record, now) : null,
    unwatched: isWaiting && Boolean(turn?.break),
    observedAt: record.observedAt,
    muted: record.ledger.muted,
    snoozedUntil: isSnoozed(record.ledger, event, now) ? record.ledger.snoozedUntil : null,
    incognito: record.incognito,
    batched: record.ledger.batched === true && isUnderWay(conclusion, now),
    actions: actionsOf(record, assessment, settings, now),
  };
}

export function byPriority(a: Row, b: Row): number {
  return (
    ATTENTIONS.indexOf(b.attention) - ATTENTIONS.indexOf(a.attention) ||
    Number(b.state === 'running') - Number(a.state === 'running') ||
    (b.since ?? 0) - (a.since ?? 0)
  );
}

/** The listed threads, most urgent first. */
export function threadRows(threads: ThreadTable, settings: Settings, now: number): Row[] {
  const rows = [...threads.assessments].flatMap(([key, assessment]) => {
    const record = threads.get(key);
    return record && assessment.listedAs ? rowOf(record, assessment, settings, now) : [];
  });
  return rows.sort(byPriority);
}
