import type { Row } from '../../lib/messages/views';

export type Group = 'action' | 'unseen' | 'running' | 'rest' | 'arrived';

export interface Slot {
  group: Group;
  row: Row;
  /** The thread has left the list, and keeps its place only while the list is held. */
  gone: boolean;
}

function groupOf({ attention, state }: Row): Group {
  if (attention === 'none') return state === 'running' ? 'running' : 'rest';
  return attention === 'informational' ? 'unseen' : 'action';
}

/** Keeps the snapshot's order, in which each group's rows are already together. */
export function layOut(rows: Row[]): Slot[] {
  return rows.map((row) => ({ group: groupOf(row), row, gone: false }));
}

/** How many threads belong to each group now, wherever they are held. */
export function countGroups(slots: Slot[]): Record<Group, number> {
  const counts = { action: 0, unseen: 0, running: 0, rest: 0, arrived: 0 };
  for (const { group, row } of slots.filter((slot) => !slot.gone)) {
    counts[groupOf(row)] += 1;
    if (group === 'arrived') counts.arrived += 1;
  }
  return counts;
}

/** A tab's row, and then its new chat's, give way to the thread under its real key. */
function succeeds(arrived: Row, left: Row): boolean {
  return (left.placeholder || left.threadId === null) && arrived.tabIds.some((id) => left.tabIds.includes(id));
}

/** Every row shows its newest state where it already stands, and new rows wait at the end. */
export function holdLayout(shown: Slot[], rows: Row[]): Slot[] {
  const current = new Map(rows.map((row) => [row.key, row]));
  const placed = new Set(shown.map((slot) => slot.row.key));
  const unplaced = new Set(rows.filter((row) => !placed.has(row.key)));
  const kept = shown.map((slot) => {
    const row = current.get(slot.row.key) ?? [...unplaced].find((arrived) => succeeds(arrived, slot.row));
    if (row) unplaced.delete(row);
    return { group: slot.group, row: row ?? slot.row, gone: !row };
  });
  return [...kept, ...[...unplaced].map((row): Slot => ({ group: 'arrived', row, gone: false }))];
}
