import * as v from 'valibot';
import { hasSecretAddress, SERVICE_NEEDS, withCredentialsApart } from './push';
import { DEFAULT_SETTINGS, type Settings, SettingsSchema } from './settings';

export type PatchResult = { settings: Settings } | { error: string; field: string };
type Push = Settings['push'];

function isGroup(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function merge(base: unknown, patch: unknown): unknown {
  if (!isGroup(base) || !isGroup(patch)) return patch;
  const changes = Object.entries(patch).map(([key, value]) => [key, merge(base[key], value)]);
  return Object.fromEntries([...Object.entries(base), ...changes]);
}

/** Checks each value by itself. An error names the field and never repeats the value, which may be a token. */
function mergeValid(settings: Settings, patch: unknown): PatchResult {
  if (!isGroup(patch)) return { field: 'patch', error: 'patch must be an object' };
  const result = v.safeParse(SettingsSchema, merge(settings, patch), { abortEarly: true });
  if (!result.success) {
    const [issue] = result.issues;
    const field = v.getDotPath(issue) ?? 'patch';
    return { field, error: `${field} ${issue.message}` };
  }
  const { push } = result.output;
  const service = push.channel === 'off' ? push.service : push.channel;
  return { settings: { ...result.output, push: { ...push, service } } };
}

function originOf(url: string): string | undefined {
  return URL.parse(url)?.origin;
}

/** Nobody can see that a secret is still there, so it must not follow the settings to another server or service. */
function withoutStraySecrets(before: Push, after: Push, given: object): Push {
  const switches = before.service !== after.service;
  const needs = SERVICE_NEEDS[after.service];
  const dropsUrl = switches && before.url !== '' && (hasSecretAddress(before.service) || 'defaultUrl' in needs);
  const url = (dropsUrl && !('url' in given) ? '' : after.url) || (needs.defaultUrl ?? '');
  const moves = before.url !== '' && originOf(url) !== originOf(before.url);
  const kept = (name: 'token' | 'recipient'): string => (moves && !(name in given) ? '' : after[name]);
  return { ...after, url, token: kept('token'), recipient: kept('recipient') };
}

/** Equal times that are already stored stay, so that they do not block every other change. */
function makesQuietHoursEmpty(before: Settings, after: Settings): boolean {
  const was = before.alerts.quietHours;
  const { from, to } = after.alerts.quietHours;
  return from === to && (from !== was.from || to !== was.to);
}

/** Deep-merges a change that the user makes. */
export function applyPatch(before: Settings, patch: unknown): PatchResult {
  const result = mergeValid(before, patch);
  if ('error' in result) return result;
  const after = result.settings;
  if (makesQuietHoursEmpty(before, after)) {
    return { field: 'alerts.quietHours', error: 'alerts.quietHours must end at another time than they start' };
  }
  if (!isGroup(patch) || !isGroup(patch.push)) return result;
  const push = withoutStraySecrets(before.push, after.push, patch.push);
  return mergeValid(after, { push: { ...push, ...withCredentialsApart(push) } });
}

function* singleValuePatches(value: unknown): Generator<unknown> {
  if (!isGroup(value)) return yield value;
  for (const [key, child] of Object.entries(value)) {
    for (const patch of singleValuePatches(child)) yield { [key]: patch };
  }
}

/** Opens stored settings. A bad value costs that value alone; a missing one takes its default. */
export function restoreSettings(stored: unknown): Settings {
  const whole = mergeValid(DEFAULT_SETTINGS, stored);
  if ('settings' in whole) return whole.settings;
  let settings = DEFAULT_SETTINGS;
  for (const patch of singleValuePatches(stored)) {
    const result = mergeValid(settings, patch);
    if ('settings' in result) settings = result.settings;
  }
  return settings;
}
