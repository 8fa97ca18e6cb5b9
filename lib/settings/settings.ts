import * as v from 'valibot';
import { DEFAULT_DURATIONS } from '../model/clocks';
import { ALERT_KINDS } from '../model/vocabulary';
import { hasSecretAddress, PUSH_SERVICES } from './push';

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;

export const MIN_DURATION_MS = SECOND;
export const MAX_DURATION_MS = 7 * 24 * HOUR;
export const MAX_PUSH_TEXT_LENGTH = 2000;

const DURATION_RULE = `must be a number of milliseconds from ${MIN_DURATION_MS} to ${MAX_DURATION_MS}`;
const duration = v.pipe(
  v.number(DURATION_RULE),
  v.minValue(MIN_DURATION_MS, DURATION_RULE),
  v.maxValue(MAX_DURATION_MS, DURATION_RULE),
);
const flag = v.boolean('must be true or false');
const text = (most: number): v.GenericSchema<string> =>
  v.pipe(v.string('must be text'), v.trim(), v.maxLength(most, `must be at most ${most} characters`));
const oneOf = <const Options extends readonly string[]>(options: Options): v.PicklistSchema<Options, string> =>
  v.picklist(options, `must be one of ${options.join(', ')}`);
const group = <Entries extends v.ObjectEntries>(entries: Entries): v.StrictObjectSchema<Entries, string> =>
  v.strictObject(entries, 'is not a setting, or not a group of settings');

export const DELIVERIES = ['both', 'notification', 'sound', 'neither'] as const;
export type Delivery = (typeof DELIVERIES)[number];

const TIME_RULE = 'must be a time of day such as 22:00';
const timeOfDay = v.pipe(v.string(TIME_RULE), v.regex(/^([01]\d|2[0-3]):[0-5]\d$/, TIME_RULE));
const VOLUME_RULE = 'must be a number from 0 to 1';

function isPushAddress(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const url = new URL(address);
  return /^https?:$/.test(url.protocol) && !url.username && !url.password;
}

export const SettingsSchema = group({
  stallAfterMs: group({ streaming: duration, thinking: duration, background: duration }),
  expireAfterMs: group({ completed: duration, stalled: duration, blocked: duration, waiting_for_user: duration }),
  graceMs: group({ reconnect: duration, offline: duration }),
  notifyAfterMs: group({ inFront: duration, askLeft: duration }),
  alerts: group({
    enabled: flag,
    kinds: group(v.entriesFromList(ALERT_KINDS, oneOf(DELIVERIES))),
    /** A channel is used when both the kind and the provider allow it. A provider not listed allows both. */
    providers: v.record(text(40), oneOf(DELIVERIES), 'must map provider ids to deliveries'),
    volume: v.pipe(v.number(VOLUME_RULE), v.minValue(0, VOLUME_RULE), v.maxValue(1, VOLUME_RULE)),
    keepAskOnScreen: flag,
    remindAfterMs: v.nullable(duration),
    /** A turn that took less than this gets no Finished alert. */
    minTurnMs: v.nullable(duration),
    limitReset: flag,
    pausedUntil: v.nullable(v.pipe(v.number('must be a time in epoch milliseconds'), v.finite('must be finite'))),
    quietHours: group({ enabled: flag, from: timeOfDay, to: timeOfDay }),
  }),
  push: group({
    channel: oneOf(['off', ...PUSH_SERVICES]),
    /** The service that the address is for. It follows `channel`, and stays while that is off. */
    service: oneOf(PUSH_SERVICES),
    url: v.pipe(
      text(MAX_PUSH_TEXT_LENGTH),
      v.check((url) => url === '' || isPushAddress(url), 'must be an http or https address with no password in it'),
    ),
    token: v.pipe(text(MAX_PUSH_TEXT_LENGTH), v.regex(/^[\x20-\x7e]*$/, 'must be printable ASCII')),
    recipient: text(MAX_PUSH_TEXT_LENGTH),
    afterMs: duration,
    titles: flag,
  }),
  titles: flag,
  tabMark: oneOf(['off', 'icon', 'title']),
  profileName: text(40),
  keepComputerAwake: flag,
  agents: group({ enabled: flag }),
});

export type Settings = v.InferOutput<typeof SettingsSchema>;

/** What leaves the background: no secret does, so an address that is one is cut to its origin. */
export type PublicSettings = Omit<Settings, 'push'> & {
  push: Omit<Settings['push'], 'token' | 'recipient'> & { hasToken: boolean; hasRecipient: boolean };
};

type DeepPartial<T> = T extends object ? { [Key in keyof T]?: DeepPartial<T[Key]> } : T;
export type SettingsPatch = DeepPartial<Settings>;

export const DEFAULT_SETTINGS: Settings = {
  ...DEFAULT_DURATIONS,
  notifyAfterMs: { inFront: MINUTE, askLeft: 30 * SECOND },
  alerts: {
    enabled: true,
    kinds: {
      needs_you: 'both',
      finished: 'both',
      blocked: 'both',
      went_quiet: 'both',
      stalled: 'notification',
      lost_track: 'notification',
    },
    providers: {},
    volume: 0.6,
    keepAskOnScreen: true,
    remindAfterMs: null,
    minTurnMs: null,
    limitReset: false,
    pausedUntil: null,
    quietHours: { enabled: false, from: '22:00', to: '06:00' },
  },
  push: { channel: 'off', service: 'ntfy', url: '', token: '', recipient: '', afterMs: MINUTE, titles: false },
  titles: true,
  tabMark: 'off',
  profileName: '',
  keepComputerAwake: false,
  agents: { enabled: false },
};

export function publicSettings(settings: Settings): PublicSettings {
  const { token, recipient, ...push } = settings.push;
  const url = push.url && hasSecretAddress(push.service) ? new URL(push.url).origin : push.url;
  return { ...settings, push: { ...push, url, hasToken: token !== '', hasRecipient: recipient !== '' } };
}
