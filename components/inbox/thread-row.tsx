import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Row } from '../../lib/messages/views';
import { useNow } from '../shared/clock';
import { Icon, type IconName } from '../shared/icon';
import { isPaused } from '../shared/pause';
import { t } from '../shared/text';
import { clockTime, duration, roughDuration } from '../shared/time';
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

function Times({ row: { since, muted, snoozedUntil } }: { row: Row }): VNode {
  const now = useNow();
  return (
    <span class="row-time">
      {muted && <Flag icon="muted" label={t('row_muted')} />}
      {isPaused(snoozedUntil, now) && <Flag icon="snooze" label={t('row_snoozed', clockTime(snoozedUntil))} />}
      {since !== null && roughDuration(now - since)}
    </span>
  );
}

export function ThreadRow({ row, gone }: { row: Row; gone: boolean }): VNode {
  const [explained, setExplained] = useState(false);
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
      <div class="row-line">
        <RowMain item={row} untitled={row.placeholder ? t('row_placeholder', row.providerName) : undefined}>
          {unsure && <i class="row-note">{t(`confidence_${row.confidence}`)}</i>}
          {row.resetAt !== null && row.state === 'blocked' && <Countdown to={row.resetAt} />}
          {row.needsReload && <span class="row-note">{t('row_needs_reload')}</span>}
          {row.incognito && <span class="row-note">{t('row_private')}</span>}
        </RowMain>
        {!row.placeholder && !gone && <RowActions row={row} />}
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
      {explained && <Why row={row} />}
    </li>
  );
}
