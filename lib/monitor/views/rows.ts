import { isSnoozed } from '../../alerts/ledger';
import type { Row } from '../../messages/views';
import { ATTENTIONS } from '../../model/vocabulary';
import { identityOf, type ThreadRecord } from '../record';
import type { Assessment, ThreadTable } from '../thread-table';

/** The sources fill in their own fields afterwards. */
function rowOf(record: ThreadRecord, { conclusion, attention }: Assessment, now: number): Row {
  const { state, reason, confidence, source, turnId, activityAt, since, resetAt } = conclusion;
  return {
    ...identityOf(record),
    ...{ state, reason, confidence, attention, source, turnId, activityAt, since, resetAt },
    ...{ tabIds: [], placeholder: false, needsReload: false },
    observedAt: record.observedAt,
    muted: record.ledger.muted,
    snoozedUntil: isSnoozed(record.ledger, now) ? record.ledger.snoozedUntil : null,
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
    return record && assessment.listed ? rowOf(record, assessment, now) : [];
  });
  return rows.sort(byPriority);
}
