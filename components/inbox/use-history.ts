import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { send } from '../../lib/messages/client';
import type { HistoryEntry, Row } from '../../lib/messages/views';
import { changedKeys, withLatest } from './history-changes';

/** The whole history is read when nothing is known yet. */
async function fetchTurns(known: HistoryEntry[] | null, keys: string[]): Promise<HistoryEntry[]> {
  if (known && keys.length === 0) return known;
  const updated = known && withLatest(known, keys, (await send({ type: 'history.latest', keys })).turns);
  return updated ?? (await send({ type: 'history' })).turns;
}

/** The history, read once and then followed through the listed threads. */
export function useHistory(rows: Row[]): { turns: HistoryEntry[] | null; failed: boolean } {
  const [turns, setTurns] = useState<HistoryEntry[] | null>(null);
  const [failed, setFailed] = useState(false);
  const last = useRef({ rows, turns: Promise.resolve<HistoryEntry[] | null>(null) });
  useLayoutEffect(() => {
    const keys = changedKeys(last.current.rows, rows);
    const next = last.current.turns.then((known) => fetchTurns(known, keys)).catch(() => null);
    last.current = { rows, turns: next };
    void next.then((fetched) => {
      setFailed(fetched === null);
      if (fetched) setTurns(fetched);
    });
  }, [rows]);
  return { turns, failed };
}
