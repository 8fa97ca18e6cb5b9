import type { VNode } from 'preact';
import { send } from '../../lib/messages/client';
import type { Snapshot } from '../../lib/messages/views';
import { ALERT_KINDS, type AlertKind } from '../../lib/model/vocabulary';
import { DELIVERIES, type Delivery } from '../../lib/settings/settings';
import { useNow } from '../shared/clock';
import { Button, ErrorText } from '../shared/controls';
import { isPaused, pauseRequest } from '../shared/pause';
import { providerName } from '../shared/providers';
import { TestButton } from '../shared/test-button';
import { t } from '../shared/text';
import { clockTime, duration, UNIT_MS } from '../shared/time';
import { useAttempt } from '../shared/use-attempt';
import { Card, Line } from './field';
import { QuietTimes } from './quiet-hours';
import { Choice, Text, Toggle, Volume } from './settings';

const KINDS_WITH_SOUND = ['needs_you', 'finished', 'blocked', 'went_quiet'] as const;
const SILENT_DELIVERIES: Delivery[] = ['notification', 'neither'];
const REMINDERS = [null, ...[2, 5, 10, 30, 60].map((minutes) => minutes * UNIT_MS.minute)];
const SHORT_TURNS = [null, ...[10, 30, 60, 120, 300].map((seconds) => seconds * UNIT_MS.second)];

function deliveriesFor(kind: AlertKind): readonly Delivery[] {
  return KINDS_WITH_SOUND.some((audible) => audible === kind) ? DELIVERIES : SILENT_DELIVERIES;
}

function deliveryName(delivery: Delivery): string {
  return t(`delivery_${delivery}`);
}

function Pause({ until }: { until: number | null }): VNode {
  const [attempt, error] = useAttempt();
  const paused = isPaused(until, useNow());
  return (
    <Line label={paused ? t('pause_until', clockTime(until)) : t('option_pause')}>
      <Button onClick={() => attempt(() => send(pauseRequest(!paused)))}>
        {t(paused ? 'pause_end' : 'pause_start')}
      </Button>
      <ErrorText>{error}</ErrorText>
    </Line>
  );
}

function SoundSamples(): VNode {
  const [attempt, error] = useAttempt();
  return (
    <Line label={t('option_listen')}>
      {KINDS_WITH_SOUND.map((kind) => (
        <Button key={kind} onClick={() => attempt(() => send({ type: 'channel.test', channel: 'sound', kind }))}>
          {t(`alert_${kind}`)}
        </Button>
      ))}
      <ErrorText>{error}</ErrorText>
    </Line>
  );
}

export function Alerts({ snapshot: { providers, settings } }: { snapshot: Snapshot }): VNode {
  return (
    <>
      <Card>
        <Toggle path="alerts.enabled" label={t('option_enabled')} hint={t('option_enabled_hint')} />
        {ALERT_KINDS.map((kind) => (
          <Choice
            key={kind}
            path={`alerts.kinds.${kind}`}
            label={t(`alert_${kind}`)}
            hint={kind === 'went_quiet' ? t('option_went_quiet_hint') : undefined}
            choices={deliveriesFor(kind)}
            nameOf={deliveryName}
          />
        ))}
        <Choice
          path="alerts.minTurnMs"
          label={t('option_min_turn')}
          hint={t('option_min_turn_hint')}
          choices={SHORT_TURNS}
          nameOf={(ms) => (ms === null ? t('option_min_turn_off') : t('option_shorter_than', duration(ms)))}
        />
        <details>
          <summary>{t('option_by_provider')}</summary>
          <p class="hint">{t('option_by_provider_hint')}</p>
          {providers.map((provider) => (
            <Choice
              key={provider.id}
              path={`alerts.providers.${provider.id}`}
              label={providerName(provider)}
              choices={DELIVERIES}
              fallback="both"
              nameOf={deliveryName}
            />
          ))}
        </details>
      </Card>
      <Card label={t('options_notifications')}>
        {!import.meta.env.FIREFOX && (
          <Toggle path="alerts.keepAskOnScreen" label={t('option_keep_ask')} hint={t('option_keep_ask_hint')} />
        )}
        <Choice
          path="alerts.remindAfterMs"
          label={t('option_remind')}
          choices={REMINDERS}
          nameOf={(ms) => (ms === null ? t('option_never') : t('option_after', duration(ms)))}
        />
        <Toggle path="alerts.limitReset" label={t('option_limit_reset')} />
        <Text path="profileName" label={t('option_profile')} hint={t('option_profile_hint')} rule={t('rule_profile')} />
        <Line label={t('option_test')} hint={t('test_hidden_hint')}>
          <TestButton channel="notification">{t('test_notification')}</TestButton>
        </Line>
        {!import.meta.env.FIREFOX && settings.alerts.keepAskOnScreen && (
          <Line label={t('option_test_staying')} hint={t('test_staying_hint')}>
            <TestButton channel="notification" kind="needs_you">
              {t('test_staying')}
            </TestButton>
          </Line>
        )}
      </Card>
      <Card label={t('options_sound')}>
        <Volume />
        <SoundSamples />
      </Card>
      <Card label={t('options_quiet')} hint={t('options_quiet_hint')}>
        <Pause until={settings.alerts.pausedUntil} />
        <Toggle path="alerts.quietHours.enabled" label={t('option_quiet_hours')} />
        {settings.alerts.quietHours.enabled && <QuietTimes />}
      </Card>
    </>
  );
}
