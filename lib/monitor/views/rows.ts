import { isSnoozed } from '../../alerts/ledger';
import type { Row } from '../../messages/views';
import { openAsks } from '../../model/asks';
import { ATTENTIONS } from '../../model/vocabulary';
import { identityOf } from '../identity';
import type { ThreadRecord } from '../record';
import type { Assessment, ThreadTable } from '../thread-table';

function askingToolOf({ askingTool, facts: { turn } }: ThreadRecord, now: number): string | null {
  const ask = turn && openAsks(turn, now).at(-1);
  return ask && askingTool && (askingTool.askId ?? null) === ask.id ? askingTool.name : null;
}

/** The sources fill in their own fields afterwards. */
function rowOf(record: ThreadRecord, { conclusion, attention }: Assessment, now: number): Row {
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
export function threadRows(threads: ThreadTable, now: number): Row[] {
  const rows = [...threads.assessments].flatMap(([key, assessment]) => {
    const record = threads.get(key);
    return record && assessment.listedAs ? rowOf(record, assessment, now) : [];
  });
  return rows.sort(byPriority);
}
