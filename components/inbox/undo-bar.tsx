import type { VNode } from 'preact';
import type { Undoable } from '../../lib/messages/views';
import { useNow } from '../shared/clock';
import { Button } from '../shared/controls';
import { t } from '../shared/text';
import { useInbox } from './context';

export function UndoBar({ undo: { action, count, title, until } }: { undo: Undoable }): VNode | null {
  const { act } = useInbox();
  if (useNow() >= until) return null;
  const subject = count > 1 ? t('undo_threads', count) : (title ?? t('alert_untitled'));
  return (
    <div class="undo-bar">
      <p role="status">{t('alert_headline', t(`done_${action}`), subject)}</p>
      <Button look="link" shortcut="Z" onClick={() => act({ type: 'undo' })}>
        {t('undo')}
      </Button>
    </div>
  );
}
