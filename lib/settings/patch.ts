import * as v from 'valibot';
import { DEFAULT_SETTINGS, type Settings, SettingsSchema } from './settings';

export type PatchResult = { settings: Settings } | { error: string; field: string };

function isGroup(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function merge(base: unknown, patch: unknown): unknown {
  if (!isGroup(base) || !isGroup(patch)) return patch;
  const changes = Object.entries(patch).map(([key, value]) => [key, merge(base[key], value)]);
  return Object.fromEntries([...Object.entries(base), ...changes]);
}

/** A token is for one server. Nobody can see that it is still there, so it must not follow the address to another. */
function withoutStrayToken(settings: Settings, { push }: Record<string, unknown>): Settings {
  const originOf = (url: unknown): unknown => URL.canParse(String(url)) && new URL(String(url)).origin;
  const moves =
    isGroup(push) && 'url' in push && settings.push.url && originOf(push.url) !== originOf(settings.push.url);
  return moves ? { ...settings, push: { ...settings.push, token: '' } } : settings;
}

/** Deep-merges a patch. An error names the field and never repeats the value, which may be a token. */
export function applyPatch(settings: Settings, patch: unknown): PatchResult {
  if (!isGroup(patch)) return { field: 'patch', error: 'patch must be an object' };
  const result = v.safeParse(SettingsSchema, merge(withoutStrayToken(settings, patch), patch), { abortEarly: true });
  if (result.success) return { settings: result.output };
  const [issue] = result.issues;
  const field = v.getDotPath(issue) ?? 'patch';
  return { field, error: `${field} ${issue.message}` };
}

function* singleValuePatches(value: unknown): Generator<unknown> {
  if (!isGroup(value)) return yield value;
  for (const [key, child] of Object.entries(value)) {
    for (const patch of singleValuePatches(child)) yield { [key]: patch };
  }
}

/** Opens stored settings. A bad value costs that value alone; a missing one takes its default. */
export function restoreSettings(stored: unknown): Settings {
  const whole = applyPatch(DEFAULT_SETTINGS, stored);
  if ('settings' in whole) return whole.settings;
  let settings = DEFAULT_SETTINGS;
  for (const patch of singleValuePatches(stored)) {
    const result = applyPatch(settings, patch);
    if ('settings' in result) settings = result.settings;
  }
  return settings;
}
