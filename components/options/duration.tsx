import type { VNode } from 'preact';
import { MAX_DURATION_MS, MIN_DURATION_MS } from '../../lib/settings/settings';
import { t } from '../shared/text';
import { duration, UNIT_MS, UNITS, type Unit, unitName } from '../shared/time';
import { DraftField, type Labelled, Select } from './field';
import { useDraft } from './use-draft';
import { type PathTo, saveByRule, useStored } from './use-setting';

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
  return Math.round((Number(amount.normalize('NFKC').replace(/,(?=\d\d?$)/, '.')) || 0) * UNIT_MS[unit]);
}

export function Duration({ path, ...text }: Labelled & { path: PathTo<number> }): VNode {
  const rule = t('rule_duration', duration(MIN_DURATION_MS), duration(MAX_DURATION_MS));
  const draft = useDraft({
    stored: useStored<number>(path),
    format: toTyped,
    parse: toMs,
    save: (ms) => saveByRule(path, ms, rule),
  });
  const { typed, edit } = draft;
  return (
    <DraftField {...text} draft={draft}>
      {(control) => (
        <>
          <input
            {...control}
            class="amount"
            inputMode="decimal"
            value={typed.amount}
            onInput={(event) => edit({ ...typed, amount: event.currentTarget.value })}
          />
          <Select
            aria-label={t('option_unit', text.label)}
            value={typed.unit}
            choices={UNITS}
            nameOf={(unit) => unitName(unit, Number(typed.amount))}
            onChoose={(unit) => edit({ ...typed, unit })}
          />
        </>
      )}
    </DraftField>
  );
}
