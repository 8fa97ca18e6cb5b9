/** A field for each type of setting. */
import type { ComponentChildren, VNode } from 'preact';
import { t } from '../shared/text';
import { DraftField, Field, type Labelled, Select } from './field';
import { useDraft } from './use-draft';
import { type PathTo, saveByRule, useSetting, useStored } from './use-setting';

interface ToggleProps extends Labelled {
  path: PathTo<boolean>;
  prepare?(on: boolean): Promise<void>;
}

export function Toggle({ path, prepare, ...text }: ToggleProps): VNode {
  const { value, error, save } = useSetting<boolean>(path, prepare);
  return (
    <Field {...text} error={error}>
      {(control) => <input {...control} type="checkbox" class="switch" checked={value} onChange={() => save(!value)} />}
    </Field>
  );
}

interface ChoiceProps<Value> extends Labelled {
  path: PathTo<string | number | null>;
  choices: readonly Value[];
  /** What an absent value means. */
  fallback?: Value;
  nameOf(choice: Value): string;
  children?: ComponentChildren;
}

export function Choice<Value>({ path, choices, fallback, nameOf, children, ...text }: ChoiceProps<Value>): VNode {
  const { value, error, save } = useSetting<Value>(path);
  const chosen = value === undefined ? (fallback as Value) : value;
  // A value set by a message rather than on this page is shown too.
  const offered = choices.includes(chosen) ? choices : [...choices, chosen];
  return (
    <Field {...text} error={error}>
      {(control) => (
        <>
          {children}
          <Select {...control} value={chosen} choices={offered} nameOf={nameOf} onChoose={save} />
        </>
      )}
    </Field>
  );
}

interface TextProps extends Labelled {
  path: PathTo<string>;
  rule: string;
}

export function Text({ path, rule, ...text }: TextProps): VNode {
  const draft = useDraft<string, string>({
    stored: useStored<string>(path),
    format: (value) => value,
    parse: (value) => value.trim(),
    save: (value) => saveByRule(path, value, rule),
  });
  const { typed, edit } = draft;
  return (
    <DraftField {...text} draft={draft}>
      {(control) => (
        <input
          {...control}
          type="text"
          class="wide"
          value={typed}
          onInput={(event) => edit(event.currentTarget.value)}
        />
      )}
    </DraftField>
  );
}

export function Volume(): VNode {
  const { value, error, edit, save } = useSetting<number>('alerts.volume');
  return (
    <Field label={t('option_volume')} error={error}>
      {(control) => (
        <input
          {...control}
          type="range"
          max={1}
          step={0.05}
          value={value}
          onInput={(event) => edit(event.currentTarget.valueAsNumber)}
          onChange={(event) => save(event.currentTarget.valueAsNumber)}
        />
      )}
    </Field>
  );
}
