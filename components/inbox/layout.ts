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

/** Every row shows its newest state where it already stands, and new rows wait at the end. */
export function holdLayout(shown: Slot[], rows: Row[]): Slot[] {
  const unplaced = new Map(rows.map((row) => [row.key, row]));
  const kept = shown.map((slot) => {
    const row = unplaced.get(slot.row.key);
    unplaced.delete(slot.row.key);
    return { group: slot.group, row: row ?? slot.row, gone: !row };
  });
  return [...kept, ...[...unplaced.values()].map((row): Slot => ({ group: 'arrived', row, gone: false }))];
}
