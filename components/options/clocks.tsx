import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { send } from '../../lib/messages/client';
import { PHASES } from '../../lib/model/vocabulary';
import { DEFAULT_SETTINGS } from '../../lib/settings/settings';
import { Button, ErrorText } from '../shared/controls';
import { t } from '../shared/text';
import { useAttempt } from '../shared/use-attempt';
import { Duration } from './duration';
import { Card } from './field';

const EXPIRING_STATES = ['waiting_for_user', 'completed', 'blocked', 'stalled'] as const;

function restoreClocks(): Promise<unknown> {
  const { stallAfterMs, expireAfterMs, graceMs, notifyAfterMs } = DEFAULT_SETTINGS;
  return send({ type: 'settings.update', patch: { stallAfterMs, expireAfterMs, graceMs, notifyAfterMs } });
}

function ClockFields(): VNode {
  return (
    <>
      <Card label={t('options_stall')} hint={t('options_stall_hint')}>
        {PHASES.map((phase) => (
          <Duration key={phase} path={`stallAfterMs.${phase}`} label={t(`phase_${phase}`)} />
        ))}
      </Card>
      <Card label={t('options_expire')} hint={t('options_expire_hint')}>
        {EXPIRING_STATES.map((state) => (
          <Duration key={state} path={`expireAfterMs.${state}`} label={t(`state_${state}`)} />
        ))}
      </Card>
      <Card label={t('options_wait')}>
        <Duration path="notifyAfterMs.inFront" label={t('option_in_front')} />
        <Duration path="notifyAfterMs.askLeft" label={t('option_ask_left')} />
        <Duration path="graceMs.reconnect" label={t('option_reconnect')} />
        <Duration path="graceMs.offline" label={t('option_offline')} />
      </Card>
    </>
  );
}

export function Clocks(): VNode {
  const [attempt, error] = useAttempt();
  const [restores, setRestores] = useState(0);
  async function restore(): Promise<void> {
    await restoreClocks();
    setRestores(restores + 1);
  }
  // New fields, so that no refused value or its error is left.
  return (
    <>
      <ClockFields key={restores} />
      <Button onClick={() => attempt(restore)}>{t('option_restore_clocks')}</Button>
      <ErrorText>{error}</ErrorText>
    </>
  );
}
