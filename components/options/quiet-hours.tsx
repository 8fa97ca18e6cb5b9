import type { VNode } from 'preact';
import { t } from '../shared/text';
import { Field, UnsavedHint } from './field';
import { useDraft } from './use-draft';
import { saveByRule, useStored } from './use-setting';

interface Times {
  from: string;
  to: string;
}

const PATH = 'alerts.quietHours';

/** The two times are saved together, so that no night runs from the new start to the old end. */
export function QuietTimes(): VNode {
  const { from, to } = useStored<Times>(PATH);
  const { group, typed, isUnsaved, error, edit } = useDraft<Times, Times>({
    stored: { from, to },
    format: (times) => times,
    parse: (times) => times,
    save: (times) => saveByRule(PATH, times, t(times.from && times.to ? 'rule_quiet_hours' : 'rule_time')),
  });
  // The first release accepted equal times.
  const storedError = !isUnsaved && typed.from === typed.to ? t('rule_quiet_hours') : null;
  const atFault = typed.from === '' ? 'from' : 'to';

  const field = (end: keyof Times, label: string): VNode => (
    <Field label={label} error={end === atFault ? (error ?? storedError) : null}>
      {(control) => (
        <>
          <UnsavedHint shown={isUnsaved && end === 'to'} />
          <input
            {...control}
            type="time"
            class="wide"
            value={typed[end]}
            onInput={(event) => edit({ ...typed, [end]: event.currentTarget.value })}
          />
        </>
      )}
    </Field>
  );
  return (
    <div ref={group} class="field-group">
      {field('from', t('option_quiet_from'))}
      {field('to', t('option_quiet_to'))}
    </div>
  );
}
