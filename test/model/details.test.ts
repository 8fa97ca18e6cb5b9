import { BEGUN, busy, complete, fail, handOff, progress, stories } from './story';

const USING_TOOLS = [...BEGUN, progress({ phase: 'thinking', detail: 'using_tools' })];

stories('the detail of a state', {
  'is absent when the site gives none': [BEGUN, progress({ phase: 'thinking' }), { detail: null }],
  'is that of the newest work': [USING_TOOLS, { detail: 'using_tools' }],
  'outlasts a poll': [USING_TOOLS, busy(), { detail: 'using_tools' }],
  'goes with plain work': [USING_TOOLS, progress(), { detail: null }],
  'goes with the end': [USING_TOOLS, complete(), { detail: null }],
  'is retrying while a failure is in its grace': [BEGUN, fail({ graceMs: 5000 }), { detail: 'retrying' }],
  'is background for a job': [BEGUN, handOff({ phase: 'background' }), { detail: 'background' }],
  'tells of a reply cut at its limit': [
    BEGUN,
    complete({ truncated: true }),
    { says: 'completed', detail: 'truncated' },
  ],
});
