import type { VNode } from 'preact';
import type { Request } from '../../lib/messages/requests';
import type { Row, RowAction } from '../../lib/messages/views';
import { IconButton, type IconName } from '../shared/icon';
import { t } from '../shared/text';
import { UNIT_MS } from '../shared/time';
import { useInbox } from './context';

const BUTTONS: Record<RowAction, { icon: IconName; shortcut: string }> = {
  seen: { icon: 'check', shortcut: 'E' },
  dismissed: { icon: 'check', shortcut: 'E' },
  unread: { icon: 'unread', shortcut: 'U' },
  snooze: { icon: 'snooze', shortcut: 'S' },
  unsnooze: { icon: 'snooze', shortcut: 'S' },
  mute: { icon: 'muted', shortcut: 'M' },
  unmute: { icon: 'bell', shortcut: 'M' },
  rename: { icon: 'rename', shortcut: 'R' },
};

function requestFor(action: Exclude<RowAction, 'rename'>, key: string): Request {
  if (action === 'mute' || action === 'unmute') return { type: 'thread.mute', key, muted: action === 'mute' };
  if (action === 'snooze') return { type: 'thread.snooze', key, until: Date.now() + UNIT_MS.hour };
  if (action === 'unsnooze') return { type: 'thread.snooze', key, until: null };
  return { type: 'thread.mark', key, as: action };
}

/** `onAct` comes first: the button that was pressed may not be offered afterwards, and cannot keep the focus. */
export function RowActions({ row, onAct, onRename }: { row: Row; onAct(): void; onRename(): void }): VNode {
  const { act } = useInbox();
  function run(action: RowAction): void {
    onAct();
    if (action === 'rename') onRename();
    else act(requestFor(action, row.key));
  }
  return (
    <div class="row-actions">
      {row.actions.map((action) => (
        <IconButton key={action} {...BUTTONS[action]} label={t(`action_${action}`)} onClick={() => run(action)} />
      ))}
    </div>
  );
}
