import type { VNode } from 'preact';
import type { Notice, Snapshot } from '../../lib/messages/views';
import { requestHosts } from '../shared/access';
import { useNow } from '../shared/clock';
import { Button } from '../shared/controls';
import { isPaused, pauseRequest } from '../shared/pause';
import { hostOf, t } from '../shared/text';
import { clockTime } from '../shared/time';
import { Banner } from './banner';
import { useInbox } from './context';

function Silenced({ alerts: { enabled, pausedUntil } }: Pick<Snapshot['settings'], 'alerts'>): VNode | null {
  const { act } = useInbox();
  const now = useNow();
  if (!enabled) {
    return (
      <Banner text={t('notice_alerts_off')}>
        <Button onClick={() => act({ type: 'settings.update', patch: { alerts: { enabled: true } } })}>
          {t('turn_on')}
        </Button>
      </Banner>
    );
  }
  if (!isPaused(pausedUntil, now)) return null;
  return (
    <Banner text={t('pause_until', clockTime(pausedUntil))}>
      <Button onClick={() => act(pauseRequest(false))}>{t('pause_end')}</Button>
    </Banner>
  );
}

/** One banner for all of them, since a browser can withhold every host at once. */
function Withheld({ notices }: { notices: Notice[] }): VNode | null {
  const { attempt } = useInbox();
  const withheld = notices.filter((notice) => notice.kind === 'permission');
  if (withheld.length === 0) return null;
  return (
    <Banner warning text={t('notice_permission', withheld.map(({ site }) => hostOf(site)).join(', '))}>
      <Button onClick={() => attempt(() => requestHosts(withheld.flatMap(({ origins }) => origins)))}>
        {t('site_grant')}
      </Button>
    </Banner>
  );
}

function warningText(notice: Notice): string[] {
  if (notice.kind === 'drift') return [t(`drift_${notice.symptom}`, hostOf(notice.site))];
  return notice.kind === 'storage' ? [t(`storage_${notice.problem}`)] : [];
}

export function Notices({ snapshot: { notices, settings } }: { snapshot: Snapshot }): VNode {
  return (
    <>
      <Withheld notices={notices} />
      {notices.flatMap(warningText).map((text) => (
        <Banner key={text} warning text={text} />
      ))}
      <Silenced alerts={settings.alerts} />
    </>
  );
}
