/** Keeps a loaded history up to date from the threads that change, so that the whole store is seldom read again. */
import type { HistoryEntry, Row } from '../../lib/messages/views';

function signature({ key, turnId, state, reason, title, project }: Row): string {
  return JSON.stringify([key, turnId, state, reason, title, project]);
}

/** The threads that came, went, or changed in a way that the history shows. More of the same work is no change. */
export function changedKeys(before: Row[], after: Row[]): string[] {
  const only = (rows: Row[], others: Row[]): Row[] => {
    const known = new Set(others.map(signature));
    return rows.filter((row) => !row.placeholder && !row.incognito && !known.has(signature(row)));
  };
  return [...new Set([...only(before, after), ...only(after, before)].map(({ key }) => key))];
}

/** Not by its thread's key, which changes when a new chat gets its id. */
function idOf({ provider, turnId, startedAt }: HistoryEntry): string {
  return `${provider} ${turnId} ${startedAt}`;
}

/** `latest` holds the newest turn of each of `keys`. Null when the end of an earlier turn was missed. */
export function withLatest(turns: HistoryEntry[], keys: string[], latest: HistoryEntry[]): HistoryEntry[] | null {
  const replaced = new Set(latest.map(idOf));
  const byKey = new Map(latest.map((turn) => [turn.key, turn]));
  const kept = turns.filter((turn) => !replaced.has(idOf(turn)));
  const isStale = ({ key, state }: HistoryEntry): boolean =>
    keys.includes(key) && (!byKey.has(key) || state === 'running' || state === 'waiting_for_user');
  if (kept.some(isStale)) return null;
  const renamed = kept.map((turn) => {
    const newest = byKey.get(turn.key);
    if (!newest) return turn;
    const { title, originalTitle, project } = newest;
    return { ...turn, title, originalTitle, project };
  });
  return [...latest, ...renamed].sort((a, b) => b.startedAt - a.startedAt);
}
