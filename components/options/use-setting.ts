import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { RefusedError, send } from '../../lib/messages/client';
import { DEFAULT_SETTINGS, type PublicSettings, publicSettings } from '../../lib/settings/settings';
import { useAttempt } from '../shared/use-attempt';

/** The dotted paths to the settings that hold a `Value`. */
export type PathTo<Value, Group = PublicSettings> = {
  [Key in keyof Group & string]: Group[Key] extends Value
    ? Key
    : Group[Key] extends object
      ? `${Key}.${PathTo<Value, Group[Key]>}`
      : never;
}[keyof Group & string];

export const SettingsContext = createContext(publicSettings(DEFAULT_SETTINGS));

interface Setting<Value> {
  value: Value;
  error: string | null;
  /** Shows a value that a slider is passing. */
  edit(value: Value): void;
  save(value: Value): void;
}

function valueAt(settings: PublicSettings, path: string): unknown {
  return path.split('.').reduce<unknown>((group, key) => (group as Record<string, unknown>)[key], settings);
}

export function saveSetting(path: string, value: unknown): Promise<unknown> {
  const patch = path.split('.').reduceRight((inner, key) => ({ [key]: inner }), value);
  return send({ type: 'settings.update', patch });
}

/** `rule` is what to say, in the user's language, if the background refuses the value. */
export async function saveByRule(path: string, value: unknown, rule: string): Promise<void> {
  try {
    await saveSetting(path, value);
  } catch (failure) {
    throw failure instanceof RefusedError ? new RefusedError(rule) : failure;
  }
}

export function useStored<Value>(path: string): Value {
  return valueAt(useContext(SettingsContext), path) as Value;
}

/**
 * A setting that is chosen, and so is saved at once. `prepare` runs first, within the user's gesture. If it throws, the
 * setting stays as it was.
 */
export function useSetting<Value>(path: string, prepare?: (value: Value) => Promise<void>): Setting<Value> {
  const stored = useStored<Value>(path);
  const [value, edit] = useState(stored);
  const [attempt, error] = useAttempt();
  useEffect(() => edit(stored), [stored]);

  async function save(next: Value): Promise<void> {
    edit(next);
    try {
      await prepare?.(next);
      await saveSetting(path, next);
    } catch (failure) {
      edit(stored);
      throw failure;
    }
  }

  return { value, error, edit, save: (next) => attempt(() => save(next)) };
}
