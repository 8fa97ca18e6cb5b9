import type { VNode } from 'preact';
import type { Row } from '../../lib/messages/views';
import { IconButton } from '../shared/icon';
import { isPaused } from '../shared/pause';
import { t } from '../shared/text';
import { UNIT_MS } from '../shared/time';
import { useInbox } from './context';

const MARKS = {
  seen: { icon: 'check', shortcut: 'E' },
  dismissed: { icon: 'check', shortcut: 'E' },
  unread: { icon: 'unread', shortcut: 'U' },
} as const;

function markFor({ attention, state }: Row): keyof typeof MARKS | null {
  if (attention !== 'none') return attention === 'user_action' ? 'dismissed' : 'seen';
  return state === 'running' || state === 'inactive' ? null : 'unread';
}

export function RowActions({ row }: { row: Row }): VNode {
  const { act } = useInbox();
  const { key, muted } = row;
  const as = markFor(row);
  const snoozed = isPaused(row.snoozedUntil, Date.now());
  return (
    <div class="row-actions">
      {as && (
        <IconButton {...MARKS[as]} label={t(`action_${as}`)} onClick={() => act({ type: 'thread.mark', key, as })} />
      )}
      <IconButton
        icon="snooze"
        shortcut="S"
        label={t(snoozed ? 'action_unsnooze' : 'action_snooze')}
        onClick={() => act({ type: 'thread.snooze', key, until: snoozed ? null : Date.now() + UNIT_MS.hour })}
      />
      <IconButton
        icon={muted ? 'bell' : 'muted'}
        shortcut="M"
        label={t(muted ? 'action_unmute' : 'action_mute')}
        onClick={() => act({ type: 'thread.mute', key, muted: !muted })}
      />
    </div>
  );
}
