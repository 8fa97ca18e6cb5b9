import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { MAX_DURATION_MS, MIN_DURATION_MS } from '../../lib/settings/settings';
import { t } from '../shared/text';
import { duration, UNIT_MS, UNITS, type Unit, unitName } from '../shared/time';
import { Field, type Labelled, Select } from './field';
import { type PathTo, useSetting } from './use-setting';

interface Typed {
  amount: string;
  unit: Unit;
}

function toTyped(ms: number): Typed {
  const unit = UNITS.find((candidate) => ms % UNIT_MS[candidate] === 0) ?? 'second';
  return { amount: String(ms / UNIT_MS[unit]), unit };
}

/** What is no number counts as zero, which the background refuses like any other duration out of range. */
function toMs({ amount, unit }: Typed): number {
  return Math.round((Number(amount.replace(/,(?=\d\d?$)/, '.')) || 0) * UNIT_MS[unit]);
}

export function Duration({ path, ...text }: Labelled & { path: PathTo<number> }): VNode {
  const rule = t('rule_duration', duration(MIN_DURATION_MS), duration(MAX_DURATION_MS));
  const { value, error, save } = useSetting<number>(path, { rule });
  const [typed, setTyped] = useState(toTyped(value));
  // Follows a change made elsewhere, but leaves "90 minutes" as the user put it.
  useLayoutEffect(() => setTyped((last) => (toMs(last) === value ? last : toTyped(value))), [value]);

  function commit(next: Typed): void {
    setTyped(next);
    save(toMs(next));
  }

  return (
    <Field {...text} error={error}>
      {(control) => (
        <>
          <input
            {...control}
            class="amount"
            inputMode="decimal"
            value={typed.amount}
            onInput={(event) => setTyped({ ...typed, amount: event.currentTarget.value })}
            onChange={(event) => commit({ ...typed, amount: event.currentTarget.value })}
          />
          <Select
            aria-label={t('option_unit', text.label)}
            value={typed.unit}
            choices={UNITS}
            nameOf={(unit) => unitName(unit, Number(typed.amount))}
            onChoose={(unit) => commit({ ...typed, unit })}
          />
        </>
      )}
    </Field>
  );
}
