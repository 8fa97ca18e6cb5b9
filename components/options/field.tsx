import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { ErrorText } from '../shared/controls';
import { t } from '../shared/text';
import type { Draft } from './use-draft';

export interface Labelled {
  label: string;
  hint?: string;
}

/** Ties a control to its label, hint and error. */
export interface ControlProps {
  id: string;
  'aria-describedby': string;
  'aria-invalid': boolean;
}

interface FieldProps extends Labelled {
  error?: string | null;
  children(control: ControlProps): ComponentChildren;
}

export function Field({ label, hint, error = null, children }: FieldProps): VNode {
  const id = useId();
  const notes = `${id}-notes`;
  return (
    <div class="field">
      <div class="field-text">
        <label for={id}>{label}</label>
        <div id={notes} class="field-notes">
          {hint && <p class="hint">{hint}</p>}
          <ErrorText>{error}</ErrorText>
        </div>
      </div>
      <div class="cluster">{children({ id, 'aria-describedby': notes, 'aria-invalid': error !== null })}</div>
    </div>
  );
}

export function UnsavedHint({ shown }: { shown: boolean }): VNode | null {
  return shown ? <span class="hint unsaved">{t('option_enter_saves')}</span> : null;
}

/** A field that holds one typed value by itself. */
export function DraftField({ draft, children, ...text }: Omit<FieldProps, 'error'> & { draft: Draft<unknown> }): VNode {
  return (
    <div ref={draft.group}>
      <Field {...text} error={draft.error}>
        {(control) => (
          <>
            <UnsavedHint shown={draft.isUnsaved} />
            {children(control)}
          </>
        )}
      </Field>
    </div>
  );
}

/** A line of the page whose controls name themselves. */
export function Line({ label, hint, children }: Labelled & { children?: ComponentChildren }): VNode {
  return (
    <div class="field">
      <div class="field-text">
        <p>{label}</p>
        {hint && <p class="field-notes hint">{hint}</p>}
      </div>
      <div class="cluster">{children}</div>
    </div>
  );
}

export function Card({ label, hint, children }: Partial<Labelled> & { children: ComponentChildren }): VNode {
  return (
    <div class="card-group">
      {label && <h3>{label}</h3>}
      {hint && <p class="hint">{hint}</p>}
      <div class="card">{children}</div>
    </div>
  );
}

interface SelectProps<Value> extends Partial<ControlProps> {
  'aria-label'?: string;
  class?: string;
  value: Value;
  choices: readonly Value[];
  nameOf(choice: NoInfer<Value>): string;
  onChoose(choice: NoInfer<Value>): void;
}

export function Select<Value>({ value, choices, nameOf, onChoose, ...control }: SelectProps<Value>): VNode {
  return (
    <select
      {...control}
      value={String(value)}
      onChange={(event) => onChoose(choices[event.currentTarget.selectedIndex] as Value)}
    >
      {choices.map((choice) => (
        <option key={choice} value={String(choice)}>
          {nameOf(choice)}
        </option>
      ))}
    </select>
  );
}
