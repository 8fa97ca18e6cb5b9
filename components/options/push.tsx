import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { RefusedError } from '../../lib/messages/client';
import type { Snapshot } from '../../lib/messages/views';
import type { PublicSettings } from '../../lib/settings/settings';
import { hostPattern, parseSiteAddress } from '../../lib/settings/site-address';
import { requestHosts } from '../shared/access';
import { Button, ErrorText } from '../shared/controls';
import { TestButton } from '../shared/test-button';
import { t } from '../shared/text';
import { dateAndTime } from '../shared/time';
import { useAttempt } from '../shared/use-attempt';
import { Duration } from './duration';
import { Card, Field, Line, Select } from './field';
import { Address, Form } from './form';
import { Toggle } from './settings';
import { saveSetting } from './use-setting';

const CHANNELS = ['ntfy', 'webhook'] as const;
const EXAMPLES = { ntfy: 'https://ntfy.sh/your-topic', webhook: 'https://example.com/hook' };

function originOf(url: string): string | null {
  const address = parseSiteAddress(url);
  return 'origin' in address && URL.parse(url)?.origin === address.origin ? address.origin : null;
}

function pushFailureText(failure: Snapshot['pushFailure']): string | null {
  if (!failure) return null;
  const when = dateAndTime(failure.at);
  return failure.status === null ? t('push_failed_silent', when) : t('push_failed_status', when, failure.status);
}

/** Saved as a whole, by a button, since the browser asks for the host only on a gesture. */
function Destination({ push }: { push: PublicSettings['push'] }): VNode {
  const on = push.channel !== 'off';
  const [channel, setChannel] = useState<(typeof CHANNELS)[number]>(push.channel === 'off' ? 'ntfy' : push.channel);
  const [url, setUrl] = useState(push.url);
  const [token, setToken] = useState('');
  const [attempt, error] = useAttempt();
  const origin = originOf(url);
  // A token is for the server that it was given for.
  const keepsToken = push.hasToken && origin === originOf(push.url);
  const errorOf = (rule: string): string | null => (error === rule ? error : null);

  async function save(): Promise<void> {
    if (origin === null) throw new RefusedError(t('rule_push_url'));
    if (channel === 'ntfy' && new URL(url).pathname === '/') throw new RefusedError(t('rule_push_topic'));
    if (/[^ -~]/.test(token)) throw new RefusedError(t('rule_push_token'));
    await requestHosts([hostPattern(origin)]);
    await saveSetting('push', { channel, url, ...(token === '' && keepsToken ? {} : { token }) });
    setToken('');
  }

  const urlError = errorOf(t('rule_push_url')) ?? errorOf(t('rule_push_topic'));
  const tokenError = errorOf(t('rule_push_token'));
  return (
    <Form onSubmit={() => attempt(save)}>
      <Field label={t('push_channel')}>
        {(control) => (
          <Select
            {...control}
            value={channel}
            choices={CHANNELS}
            nameOf={(name) => t(`channel_${name}`)}
            onChoose={setChannel}
          />
        )}
      </Field>
      <Field label={t('push_url')} error={urlError}>
        {(control) => <Address {...control} placeholder={EXAMPLES[channel]} value={url} onEdit={setUrl} />}
      </Field>
      <Field label={t('push_token')} hint={t('push_token_hint')} error={tokenError}>
        {(control) => (
          <>
            {keepsToken && (
              <Button look="link" onClick={() => attempt(() => saveSetting('push.token', ''))}>
                {t('push_token_remove')}
              </Button>
            )}
            <input
              {...control}
              type="password"
              autocomplete="off"
              placeholder={keepsToken ? t('push_token_saved') : undefined}
              value={token}
              onInput={(event) => setToken(event.currentTarget.value)}
            />
          </>
        )}
      </Field>
      <Line label={t(on ? 'push_on' : 'push_off')} hint={on ? push.url : t('push_off_hint')}>
        {on && <Button onClick={() => attempt(() => saveSetting('push.channel', 'off'))}>{t('turn_off')}</Button>}
        <Button look="primary">{t(on ? 'save' : 'turn_on')}</Button>
      </Line>
      <ErrorText>{!urlError && !tokenError && error}</ErrorText>
    </Form>
  );
}

export function Push({ snapshot: { settings, pushFailure } }: { snapshot: Snapshot }): VNode {
  return (
    <Card hint={t('push_hint')}>
      <Destination key={settings.push.url} push={settings.push} />
      <Duration path="push.afterMs" label={t('push_after')} />
      <Toggle path="push.titles" label={t('push_titles')} />
      {settings.push.channel !== 'off' && (
        <Line label={t('option_test')}>
          <TestButton channel="push">{t('test_push')}</TestButton>
        </Line>
      )}
      <ErrorText>{pushFailureText(pushFailure)}</ErrorText>
    </Card>
  );
}
