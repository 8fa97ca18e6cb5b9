import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { MAX_TITLE_LENGTH } from '../../lib/messages/limits';
import type { Row } from '../../lib/messages/views';
import { Button } from '../shared/controls';
import { t } from '../shared/text';
import { useInbox } from './context';

/** Left empty, the field gives the thread its own title back, which is why that is its placeholder. */
export function Rename({ row, onClose }: { row: Row; onClose(): void }): VNode {
  const { act } = useInbox();
  const field = useRef<HTMLInputElement>(null);
  // Set once, so that a change of the row leaves what is being typed alone.
  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.value = row.title ?? '';
    field.current.focus();
    field.current.select();
  }, []);

  function save(event: Event): void {
    event.preventDefault();
    act({ type: 'thread.rename', key: row.key, name: field.current?.value ?? '' });
    onClose();
  }

  function closeOnEscape(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || event.isComposing) return;
    // The browser would close the popup.
    event.preventDefault();
    onClose();
  }

  return (
    <form class="rename" onSubmit={save} onKeyDown={closeOnEscape}>
      <input
        ref={field}
        dir="auto"
        maxLength={MAX_TITLE_LENGTH}
        aria-label={t('rename_label')}
        placeholder={row.originalTitle ?? t('alert_untitled')}
      />
      <Button look="primary">{t('save')}</Button>
      <Button onClick={onClose}>{t('cancel')}</Button>
    </form>
  );
}
