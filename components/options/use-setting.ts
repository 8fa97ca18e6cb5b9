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
  /** Shows a value that is still being typed. */
  edit(value: Value): void;
  save(value: Value): void;
}

interface SettingOptions<Value> {
  /** What to say when the background refuses a value. */
  rule?: string;
  /** Runs first, within the user's gesture. If it throws, the setting stays as it was. */
  prepare?(value: Value): Promise<void>;
}

function valueAt(settings: PublicSettings, path: string): unknown {
  return path.split('.').reduce<unknown>((group, key) => (group as Record<string, unknown>)[key], settings);
}

export function saveSetting(path: string, value: unknown): Promise<unknown> {
  const patch = path.split('.').reduceRight((inner, key) => ({ [key]: inner }), value);
  return send({ type: 'settings.update', patch });
}

/** One setting, saved as it changes. A refused value stays in its field, beside the rule that it breaks. */
export function useSetting<Value>(path: string, { rule, prepare }: SettingOptions<Value> = {}): Setting<Value> {
  const stored = valueAt(useContext(SettingsContext), path) as Value;
  const [value, edit] = useState(stored);
  const [attempt, error] = useAttempt();
  useEffect(() => edit(stored), [stored]);

  async function save(next: Value): Promise<void> {
    edit(next);
    try {
      await prepare?.(next);
      await saveSetting(path, next);
    } catch (failure) {
      if (rule && failure instanceof RefusedError) throw new RefusedError(rule);
      edit(stored);
      throw failure;
    }
  }

  return { value, error, edit, save: (next) => attempt(() => save(next)) };
}
