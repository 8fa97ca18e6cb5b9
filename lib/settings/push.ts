/** What each push service needs from the user, and how a push can fail. The formats are in `lib/alerts/channels/push`. */
import { hostPattern } from './site-address';

export const PUSH_SERVICES = ['ntfy', 'slack', 'discord', 'telegram', 'gotify', 'pushover', 'bark', 'webhook'] as const;
export type PushService = (typeof PUSH_SERVICES)[number];

export interface PushDestination {
  service: PushService;
  url: string;
  token: string;
  /** Telegram's chat id, or Pushover's user key. */
  recipient: string;
}

interface ServiceNeeds {
  /** A `secret` address holds the key, and is guarded like the token. A `topic` address ends with one. */
  address: 'server' | 'topic' | 'secret';
  defaultUrl?: string;
  token?: 'optional' | 'required';
  recipient?: 'required';
}

export const SERVICE_NEEDS: Record<PushService, ServiceNeeds> = {
  ntfy: { address: 'topic', token: 'optional' },
  slack: { address: 'secret' },
  discord: { address: 'secret' },
  telegram: { address: 'server', defaultUrl: 'https://api.telegram.org', token: 'required', recipient: 'required' },
  gotify: { address: 'server', token: 'required' },
  pushover: { address: 'server', defaultUrl: 'https://api.pushover.net', token: 'required', recipient: 'required' },
  bark: { address: 'secret' },
  webhook: { address: 'server', token: 'optional' },
};

export function hasSecretAddress(service: PushService): boolean {
  return SERVICE_NEEDS[service].address === 'secret';
}

/** Guides give these services' addresses with the token in them. It is moved to where it stays secret. */
export function withCredentialsApart(destination: PushDestination): PushDestination {
  const { service, token, recipient } = destination;
  if (SERVICE_NEEDS[service].token !== 'required' || !URL.canParse(destination.url)) return destination;
  const { origin, pathname, searchParams: query } = new URL(destination.url);
  const [, path = pathname, botToken] = /^(.*)\/bot(\d+:[^/]+)/.exec(pathname) ?? [];
  return {
    service,
    url: origin + path.replace(/\/$/, ''),
    token: botToken ?? query.get('token') ?? token,
    recipient: query.get('chat_id') ?? query.get('user') ?? recipient,
  };
}

/** The match pattern of the host that push needs, or null while push is off. */
export function pushHostPattern({ channel, url }: { channel: PushService | 'off'; url: string }): string | null {
  return channel === 'off' || url === '' ? null : hostPattern(new URL(url).origin);
}

/** In Mozilla's terms, what a push sends: a thread's address, and its state and title. Firefox asks for consent. */
export const PUSH_DATA_TYPES = ['browsingActivity', 'websiteContent'] as const;

/** What to check after a failure. */
export const PUSH_PROBLEMS = [
  'permission',
  'connection',
  'token',
  'topic',
  'address',
  'chat',
  'user',
  'origin',
  'redirect',
  'quota',
  'rate',
  'server',
] as const;
export type PushProblem = (typeof PUSH_PROBLEMS)[number];

export interface PushFailure {
  at: number;
  /** Null when no response came. */
  status: number | null;
  /** Absent from a failure that the first release stored. */
  problem?: PushProblem;
}
