import type { VNode } from 'preact';
import type { Row } from '../../lib/messages/views';
import { KeyLegend } from '../shared/key-legend';
import { t } from '../shared/text';
import { useInbox } from './context';
import { Empty } from './empty';
import { ThreadRow } from './thread-row';
import { useDrawnCount } from './use-drawn-count';
import { useHeldLayout } from './use-held-layout';

function MarkAllSeen(): VNode {
  const { act } = useInbox();
  return (
    <button
      type="button"
      class="button"
      data-look="link"
      aria-keyshortcuts="Shift+E"
      title="Shift+E"
      onClick={() => act({ type: 'thread.markAllSeen' })}
    >
      {t('action_all_seen')}
    </button>
  );
}

/**
 * One flat list, so that a row which changes group keeps its open explanation. A filtered list does not offer to mark
 * all seen, which would reach the threads that it hides.
 */
export function ThreadList({ rows, filtered }: { rows: Row[]; filtered: boolean }): VNode {
  const [slots, holdHandlers] = useHeldLayout(rows);
  const drawn = Map.groupBy(slots.slice(0, useDrawnCount(slots.length)), (slot) => slot.group);
  const whole = Map.groupBy(slots, (slot) => slot.group);
  const firstUnseen = slots.find(
    ({ group, row }) => group === 'unseen' || (group === 'action' && row.state === 'blocked'),
  );

  if (slots.length === 0) return <Empty>{t('empty_search')}</Empty>;
  return (
    <>
      <ul class="list" {...holdHandlers}>
        {[...drawn].flatMap(([group, members]) => [
          <li key={group} class="group-head">
            <h2>{t(`group_${group}`)}</h2>
            <span>{whole.get(group)?.length}</span>
            {group === firstUnseen?.group && !filtered && <MarkAllSeen />}
          </li>,
          ...members.map(({ row, gone }) => <ThreadRow key={row.key} row={row} gone={gone} />),
        ])}
      </ul>
      <KeyLegend />
    </>
  );
}
