import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { HistoryEntry, Row } from '../../lib/messages/views';
import { t } from '../shared/text';
import { clockTime, dayName, duration, startOfDay, UNIT_MS } from '../shared/time';
import { Empty } from './empty';
import { applyFilter, type FilterProps } from './filter';
import { Filters } from './filters';
import { RowMain } from './row-main';
import { useDrawnCount } from './use-drawn-count';
import { useHistory } from './use-history';

/** A week can hold thousands of turns. Older ones than these are reached by searching. */
const MAX_LISTED = 300;

/** Preact skips an element that it has drawn before, so a change to one turn draws one row. */
function Turn({ turn }: { turn: HistoryEntry }): VNode {
  return useMemo(
    () => (
      <li class="row" data-state={turn.state}>
        <div class="row-line">
          <RowMain item={turn} time={clockTime(turn.startedAt)}>
            <span class="row-note">{t('history_ran', duration(turn.ranMs))}</span>
            {turn.waitedMs >= UNIT_MS.second && (
              <span class="row-note">{t('history_waited', duration(turn.waitedMs))}</span>
            )}
          </RowMain>
        </div>
      </li>
    ),
    [turn],
  );
}

function Days({ turns }: { turns: HistoryEntry[] }): VNode {
  const drawn = turns.slice(0, useDrawnCount(Math.min(turns.length, MAX_LISTED)));
  if (turns.length === 0) return <Empty>{t('empty_search')}</Empty>;
  return (
    <div class="list">
      {[...Map.groupBy(drawn, (turn) => startOfDay(turn.startedAt))].map(([day, members]) => (
        <section key={day}>
          <div class="group-head">
            <h2>{dayName(day, Date.now())}</h2>
          </div>
          <ul>
            {members.map((turn) => (
              <Turn key={`${turn.key} ${turn.turnId}`} turn={turn} />
            ))}
          </ul>
        </section>
      ))}
      {drawn.length >= MAX_LISTED && drawn.length < turns.length && (
        <Empty>{t('history_more', turns.length - drawn.length)}</Empty>
      )}
    </div>
  );
}

export function History({ rows, filter, onFilter }: FilterProps & { rows: Row[] }): VNode | null {
  const { turns, failed } = useHistory(rows);
  return useMemo(() => {
    if (!turns) return failed ? <Empty>{t('error_general')}</Empty> : null;
    if (turns.length === 0) return <Empty>{t('empty_history')}</Empty>;
    return (
      <>
        <Filters items={turns} filter={filter} onFilter={onFilter} />
        <Days turns={applyFilter(turns, filter)} />
      </>
    );
  }, [turns, failed, filter, onFilter]);
}
