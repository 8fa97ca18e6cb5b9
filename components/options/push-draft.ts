/** The push form's values before they are saved. Secrets never come back, so an empty field means "keep what is saved". */
import {
  hasSecretAddress,
  type PushDestination,
  type PushService,
  SERVICE_NEEDS,
  withCredentialsApart,
} from '../../lib/settings/push';
import { MAX_PUSH_TEXT_LENGTH, type PublicSettings, type SettingsPatch } from '../../lib/settings/settings';
import { parseSiteAddress } from '../../lib/settings/site-address';

type Saved = PublicSettings['push'];
export type TextField = 'url' | 'token' | 'recipient';

export interface Fault {
  field: TextField;
  rule:
    | 'rule_push_url'
    | 'rule_push_topic'
    | 'rule_push_key'
    | 'rule_push_token'
    | 'rule_push_required'
    | 'rule_push_length';
}

function takesAnyAddress(service: PushService): boolean {
  return !hasSecretAddress(service) && !SERVICE_NEEDS[service].defaultUrl;
}

/** The form as it opens, or as it is after choosing a service. */
export function blankDraft(saved: Saved, service: PushService = saved.service): PushDestination {
  const { defaultUrl = '' } = SERVICE_NEEDS[service];
  const showsSaved =
    service === saved.service ? !hasSecretAddress(service) : [service, saved.service].every(takesAnyAddress);
  return { service, url: (showsSaved && saved.url) || defaultUrl, token: '', recipient: '' };
}

/** Null unless it is an address whose host the browser can grant. */
function grantableOrigin(url: string): string | null {
  const address = parseSiteAddress(url);
  return 'origin' in address && URL.parse(url)?.origin === address.origin ? address.origin : null;
}

/** Which saved secrets still apply: an address is for one service, and a token for one server. */
export function keptSecrets({ service, url }: PushDestination, saved: Saved): Record<TextField, boolean> {
  const isSameService = service === saved.service && saved.url !== '';
  const isSameServer = saved.url !== '' && grantableOrigin(url) === grantableOrigin(saved.url);
  return {
    url: isSameService && hasSecretAddress(service),
    token: isSameServer && saved.hasToken,
    recipient: isSameServer && saved.hasRecipient,
  };
}

function tidy({ service, url, token, recipient }: PushDestination): PushDestination {
  return { service, url: url.trim(), token: token.trim(), recipient: recipient.trim() };
}

function addressRule({ service, url }: PushDestination): Fault['rule'] | null {
  if (grantableOrigin(url) === null) return 'rule_push_url';
  const { address } = SERVICE_NEEDS[service];
  if (address === 'server' || /[^/]/.test(new URL(url).pathname)) return null;
  return address === 'topic' ? 'rule_push_topic' : 'rule_push_key';
}

export function findFault(draft: PushDestination, saved: Saved): Fault | null {
  const typed = tidy(draft);
  const kept = keptSecrets(typed, saved);
  const tooLong = (['url', 'token', 'recipient'] as const).find((field) => typed[field].length > MAX_PUSH_TEXT_LENGTH);
  if (tooLong) return { field: tooLong, rule: 'rule_push_length' };
  const rule = typed.url === '' && kept.url ? null : addressRule(typed);
  if (rule) return { field: 'url', rule };
  const whole = withCredentialsApart(typed);
  if (/[^ -~]/.test(whole.token)) return { field: 'token', rule: 'rule_push_token' };
  const missing = (['token', 'recipient'] as const).find(
    (field) => SERVICE_NEEDS[typed.service][field] === 'required' && whole[field] === '' && !kept[field],
  );
  return missing ? { field: missing, rule: 'rule_push_required' } : null;
}

export function toPatch(draft: PushDestination, saved: Saved): NonNullable<SettingsPatch['push']> {
  const { service, ...texts } = tidy(draft);
  const kept = keptSecrets(draft, saved);
  const changes = Object.entries(texts).filter(([field, text]) => text !== '' || !kept[field as TextField]);
  return { channel: service, ...Object.fromEntries(changes) };
}

/** An address that was typed before the service was chosen stays, unless it would send that service's token elsewhere. */
export function withService(draft: PushDestination, service: PushService, saved: Saved): PushDestination {
  const blank = blankDraft(saved, service);
  const isTyped = draft.url !== blankDraft(saved, draft.service).url && draft.url !== '';
  const { defaultUrl } = SERVICE_NEEDS[service];
  const fits = defaultUrl === undefined || grantableOrigin(draft.url.trim()) === defaultUrl;
  return isTyped && fits ? { ...blank, url: draft.url } : blank;
}
