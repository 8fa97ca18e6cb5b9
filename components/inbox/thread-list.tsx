import type { VNode } from 'preact';
import type { Row } from '../../lib/messages/views';
import { Button } from '../shared/controls';
import { KeyLegend } from '../shared/key-legend';
import { t } from '../shared/text';
import { useInbox } from './context';
import { Empty } from './empty';
import { countGroups } from './layout';
import { ThreadRow } from './thread-row';
import { useDrawnCount } from './use-drawn-count';
import { useHeldLayout } from './use-held-layout';

/** One thread alone is announced once anyway. */
const MIN_BATCH = 2;

/**
 * One flat list, so that a row which changes group keeps its open explanation. A filtered list does not offer to mark
 * all seen, which would reach the threads that it hides. A batch takes only the rows that are shown.
 */
export function ThreadList({ rows, filtered }: { rows: Row[]; filtered: boolean }): VNode {
  const { act } = useInbox();
  const [slots, holdHandlers] = useHeldLayout(rows);
  const drawn = Map.groupBy(slots.slice(0, useDrawnCount(slots.length)), (slot) => slot.group);
  const counts = countGroups(slots);
  // By what the rows are now, since a held row stays under a heading that it has outgrown.
  const present = slots.filter((slot) => !slot.gone);
  const firstUnseen = present.find(({ row }) => row.actions.includes('seen'));
  const firstRunning = present.find(({ row }) => row.state === 'running');
  const underWay = rows.filter(({ state, attention }) => state === 'running' || attention === 'user_action');
  const offersBatch = underWay.length >= MIN_BATCH && underWay.some((row) => !row.batched);

  if (slots.length === 0) return <Empty>{t('empty_search')}</Empty>;
  return (
    <>
      <ul class="list" {...holdHandlers}>
        {[...drawn].flatMap(([group, members]) => [
          <li key={group} class="group-head">
            <h2>{t(`group_${group}`)}</h2>
            <span>{counts[group]}</span>
            {group === firstUnseen?.group && !filtered && (
              <Button look="link" shortcut="Shift+E" onClick={() => act({ type: 'thread.markAllSeen' })}>
                {t('action_all_seen')}
              </Button>
            )}
            {group === firstRunning?.group && offersBatch && (
              <Button
                look="link"
                shortcut="Shift+T"
                onClick={() => act({ type: 'batch.add', keys: underWay.map(({ key }) => key) })}
              >
                {t('batch_start')}
              </Button>
            )}
          </li>,
          ...members.map(({ row, gone }) => <ThreadRow key={row.key} row={row} gone={gone} />),
        ])}
      </ul>
      <KeyLegend />
    </>
  );
}
