import type { VNode } from 'preact';
import browser from 'webextension-polyfill';
import type { Notice, ProviderInfo, Snapshot } from '../../lib/messages/views';
import { isQuietHour } from '../../lib/settings/quiet-hours';
import { requestHosts } from '../shared/access';
import { useNow } from '../shared/clock';
import { Button } from '../shared/controls';
import { isPaused, pauseRequest } from '../shared/pause';
import { providerById } from '../shared/providers';
import { usePushTrouble } from '../shared/push-failure';
import { hostOf, t } from '../shared/text';
import { clockTime, timeOfDay } from '../shared/time';
import { Banner } from './banner';
import { useInbox } from './context';
import { closePopup } from './surface';

function OptionsButton({ section, children }: { section: string; children: string }): VNode {
  const { attempt } = useInbox();
  const url = browser.runtime.getURL(`/options.html#${section}`);
  return <Button onClick={() => attempt(() => browser.tabs.create({ url }).then(closePopup))}>{children}</Button>;
}

function Silenced({ alerts }: Pick<Snapshot['settings'], 'alerts'>): VNode | null {
  const { enabled, pausedUntil, quietHours } = alerts;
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
  return (
    <>
      {isPaused(pausedUntil, now) && (
        <Banner text={t('pause_until', clockTime(pausedUntil))}>
          <Button onClick={() => act(pauseRequest(false))}>{t('pause_end')}</Button>
        </Banner>
      )}
      {isQuietHour(quietHours, now) && (
        <Banner text={t('notice_quiet_hours', timeOfDay(quietHours.to))}>
          <OptionsButton section="alerts">{t('shortcut_change')}</OptionsButton>
        </Banner>
      )}
    </>
  );
}

function Batch({ threads }: Pick<Snapshot, 'threads'>): VNode | null {
  const { act } = useInbox();
  const awaited = threads.filter((row) => row.batched).length;
  if (awaited === 0) return null;
  return (
    <Banner text={t('batch_waiting', awaited)}>
      <Button onClick={() => act({ type: 'batch.cancel' })}>{t('batch_cancel')}</Button>
    </Banner>
  );
}

function FailedPush(snapshot: Pick<Snapshot, 'pushFailure' | 'settings'>): VNode | null {
  const { attempt } = useInbox();
  const trouble = usePushTrouble(snapshot);
  if (!trouble) return null;
  const { text, grant } = trouble;
  return (
    <Banner warning text={text}>
      {grant ? (
        <Button onClick={() => attempt(grant)}>{t('site_grant')}</Button>
      ) : (
        <OptionsButton section="push">{t('options')}</OptionsButton>
      )}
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

/** Null for a notice that has a banner of its own, with a button. */
function warningText(notice: Notice, providers: ProviderInfo[]): string | null {
  const nameOf = (id: string): string => providerById(providers, id)?.name ?? id;
  switch (notice.kind) {
    case 'drift':
      return t(`drift_${notice.symptom}`, hostOf(notice.site));
    case 'storage':
      return t(`storage_${notice.problem}`);
    case 'thread_limit':
      return t('notice_thread_limit', hostOf(notice.site) || nameOf(notice.provider));
    case 'agent_format':
      return t('notice_agent_format', nameOf(notice.provider));
    case 'permission':
    case 'companion':
      return null;
  }
}

export function Notices({ snapshot }: { snapshot: Snapshot }): VNode {
  const { notices, providers, settings, threads, pushFailure } = snapshot;
  return (
    <>
      <Withheld notices={notices} />
      {notices.some(({ kind }) => kind === 'companion') && (
        <Banner warning text={t('notice_companion')}>
          <OptionsButton section="agents">{t('notice_companion_action')}</OptionsButton>
        </Banner>
      )}
      {notices
        .flatMap((notice) => warningText(notice, providers) ?? [])
        .map((text) => (
          <Banner key={text} warning text={text} />
        ))}
      <FailedPush pushFailure={pushFailure} settings={settings} />
      <Batch threads={threads} />
      <Silenced alerts={settings.alerts} />
    </>
  );
}
