import { afterEach, expect, it, vi } from 'vitest';
import adapter from '../../../lib/providers/claude/adapter';
import { MAX_LIVE_TURNS } from '../../../lib/providers/shared/bounded';
import { signalsOf } from '../conformance/traffic';
import { canUse, events, list, prompt, row, subscribe, THREAD } from './code-wire';

const oneTooMany = (make) => Array.from({ length: MAX_LIVE_TURNS + 1 }, (_, index) => make(index));

afterEach(() => void vi.useRealTimers());

it.each([
  [
    'running sessions',
    [list(...oneTooMany((index) => row('running', 'working', { id: `cse_${index}` })))],
    'session_0',
  ],
  ['open asks', [subscribe(events(1, prompt('u1'), ...oneTooMany((index) => canUse(`r${index}`, 'Bash'))))], THREAD],
])('reports over_limit for too many %s', async (name, steps, thread) => {
  const signals = await signalsOf(adapter, { name, page: 'https://claude.ai/code', steps });
  expect(signals.filter(({ cause }) => cause === 'over_limit')).toMatchObject([{ kind: 'break', thread }]);
});
