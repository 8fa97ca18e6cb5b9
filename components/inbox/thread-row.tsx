import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { Row } from '../../lib/messages/views';
import { useNow } from '../shared/clock';
import { Button } from '../shared/controls';
import { Icon, type IconName } from '../shared/icon';
import { isPaused } from '../shared/pause';
import { t } from '../shared/text';
import { clockTime, duration, roughDuration } from '../shared/time';
import { useInbox } from './context';
import { Rename } from './rename';
import { RowActions } from './row-actions';
import { RowMain } from './row-main';
import { Why } from './why';

function Flag({ icon, label }: { icon: IconName; label: string }): VNode {
  return (
    <span class="flag" role="img" aria-label={label} title={label}>
      <Icon name={icon} />
    </span>
  );
}

function Countdown({ to }: { to: number }): VNode {
  return (
    <span class="row-note" title={clockTime(to)}>
      {t('row_resets_in', duration(to - useNow()))}
    </span>
  );
}

function Times({ row: { since, muted, snoozedUntil, batched } }: { row: Row }): VNode {
  const now = useNow();
  return (
    <span class="row-time">
      {batched && <Flag icon="batch" label={t('row_batched')} />}
      {muted && <Flag icon="muted" label={t('row_muted')} />}
      {isPaused(snoozedUntil, now) && <Flag icon="snooze" label={t('row_snoozed', clockTime(snoozedUntil))} />}
      {since !== null && roughDuration(now - since)}
    </span>
  );
}

function Reload({ tabIds }: { tabIds: number[] }): VNode {
  const { attempt } = useInbox();
  return (
    <Button look="link" onClick={() => attempt(() => Promise.all(tabIds.map((tabId) => browser.tabs.reload(tabId))))}>
      {t('action_reload')}
    </Button>
  );
}

export function ThreadRow({ row, gone }: { row: Row; gone: boolean }): VNode {
  const [explained, setExplained] = useState(false);
  const [renaming, setRenaming] = useState(false);
  const line = useRef<HTMLDivElement>(null);
  const focusRow = (): void => line.current?.querySelector('button')?.focus();
  function endRenaming(): void {
    focusRow();
    setRenaming(false);
  }
  // "Unknown" and "stalled" already say that they are unsure.
  const unsure =
    row.confidence !== 'explicit' && row.state !== 'unknown' && row.state !== 'stalled' && !row.placeholder;
  return (
    <li
      class="row"
      data-state={row.state}
      data-attention={gone ? 'none' : row.attention}
      data-unsure={unsure}
      data-gone={gone}
    >
      <div class="row-line" ref={line}>
        <RowMain item={row} untitled={row.placeholder ? t('row_placeholder', row.providerName) : undefined}>
          {row.askingTool && <span class="row-note">{row.askingTool}</span>}
          {row.unwatched && <span class="row-note">{t('row_unwatched')}</span>}
          {unsure && <i class="row-note">{t(`confidence_${row.confidence}`)}</i>}
          {row.resetAt !== null && row.state === 'blocked' && <Countdown to={row.resetAt} />}
          {row.incognito && <span class="row-note">{t('row_private')}</span>}
        </RowMain>
        {!gone && <RowActions row={row} onAct={focusRow} onRename={() => setRenaming(true)} />}
        {!gone && row.needsReload && <Reload tabIds={row.tabIds} />}
        <div class="row-side">
          <Times row={row} />
          <button
            type="button"
            class="why-toggle"
            aria-expanded={explained}
            aria-keyshortcuts="W"
            onClick={() => setExplained(!explained)}
          >
            {t('why')}
          </button>
        </div>
      </div>
      {renaming && <Rename row={row} onClose={endRenaming} />}
      {explained && <Why row={row} />}
    </li>
  );
}
