import type { VNode } from 'preact';
import {
  hasSecretAddress,
  PUSH_SERVICES,
  type PushDestination,
  type PushService,
  SERVICE_NEEDS,
} from '../../lib/settings/push';
import { MAX_PUSH_TEXT_LENGTH, type PublicSettings } from '../../lib/settings/settings';
import { Button } from '../shared/controls';
import { type MessageKey, t } from '../shared/text';
import { Field, Select } from './field';
import { Address } from './form';
import { type Fault, keptSecrets, type TextField, withService } from './push-draft';

interface ServiceText {
  example?: string;
  guide?: string;
  addressHint?: MessageKey;
  /** The service's own names for these. */
  token?: MessageKey;
  recipient?: MessageKey;
}

const SERVICE_TEXT: Record<PushService, ServiceText> = {
  ntfy: { example: 'https://ntfy.sh/your-topic', guide: 'https://docs.ntfy.sh/publish/', token: 'push_token' },
  slack: {
    example: 'https://hooks.slack.com/services/…',
    guide: 'https://docs.slack.dev/messaging/sending-messages-using-incoming-webhooks',
  },
  discord: {
    example: 'https://discord.com/api/webhooks/…',
    guide: 'https://discord.com/developers/docs/resources/webhook',
  },
  telegram: { guide: 'https://core.telegram.org/bots/api', token: 'push_bot_token', recipient: 'push_chat_id' },
  gotify: {
    example: 'https://gotify.example.com',
    guide: 'https://gotify.net/docs/pushmsg',
    addressHint: 'push_origin_hint',
    token: 'push_app_token',
  },
  pushover: { guide: 'https://pushover.net/api', token: 'push_app_token', recipient: 'push_user_key' },
  bark: { example: 'https://api.day.app/your-key', guide: 'https://github.com/Finb/bark-server' },
  webhook: { example: 'https://example.com/hook', token: 'push_token' },
};

function serviceName(service: PushService): string {
  return t(`channel_${service}`);
}

interface PushFieldsProps {
  draft: PushDestination;
  saved: PublicSettings['push'];
  fault: Fault | null;
  onEdit(draft: PushDestination): void;
  onRemoveToken(): void;
}

export function PushFields({ draft, saved, fault, onEdit, onRemoveToken }: PushFieldsProps): VNode {
  const { service } = draft;
  const { example, guide, token, recipient } = SERVICE_TEXT[service];
  const addressHint = hasSecretAddress(service) ? 'push_secret_address_hint' : SERVICE_TEXT[service].addressHint;
  const kept = keptSecrets(draft, saved);
  const errorOf = (field: TextField): string | null =>
    fault?.field === field ? t(fault.rule, MAX_PUSH_TEXT_LENGTH) : null;

  function secret(field: 'token' | 'recipient', label: MessageKey): VNode {
    const isOptional = SERVICE_NEEDS[service][field] === 'optional';
    return (
      <Field label={t(label)} hint={t(isOptional ? 'push_token_hint' : 'push_secret_hint')} error={errorOf(field)}>
        {(control) => (
          <>
            {isOptional && kept[field] && (
              <Button look="link" onClick={onRemoveToken}>
                {t('push_token_remove')}
              </Button>
            )}
            <input
              {...control}
              type="password"
              class="wide"
              autocomplete="off"
              placeholder={kept[field] ? t('push_token_saved') : ''}
              value={draft[field]}
              onInput={(event) => onEdit({ ...draft, [field]: event.currentTarget.value })}
            />
          </>
        )}
      </Field>
    );
  }

  return (
    <>
      <Field label={t('push_channel')}>
        {(control) => (
          <>
            {guide && (
              <a class="guide" href={guide} target="_blank" rel="noreferrer">
                {t('push_guide', serviceName(service))}
              </a>
            )}
            <Select
              {...control}
              class="wide"
              value={service}
              choices={PUSH_SERVICES}
              nameOf={serviceName}
              onChoose={(chosen) => onEdit(withService(draft, chosen, saved))}
            />
          </>
        )}
      </Field>
      <Field label={t('push_url')} hint={addressHint && t(addressHint, location.origin)} error={errorOf('url')}>
        {(control) => (
          <Address
            {...control}
            placeholder={kept.url ? t('push_address_saved', saved.url) : (example ?? '')}
            value={draft.url}
            onEdit={(url) => onEdit({ ...draft, url })}
          />
        )}
      </Field>
      {token && secret('token', token)}
      {recipient && secret('recipient', recipient)}
    </>
  );
}
