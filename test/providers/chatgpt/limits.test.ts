import { afterEach, expect, it, vi } from 'vitest';
import adapter from '../../../lib/providers/chatgpt/adapter';
import { MAX_LIVE_TURNS } from '../../../lib/providers/shared/bounded';
import { signalsOf } from '../conformance/traffic';
import { active, call, hear, THREAD, thread, turnOf } from './codex-wire';
import { get, HOME } from './steps';

const turn = turnOf('turn-1');
const RUNNING = { latest_turn_status_display: { turn_status: 'in_progress' } };

const oneTooMany = (make) => Array.from({ length: MAX_LIVE_TURNS + 1 }, (_, index) => make(index));

afterEach(() => void vi.useRealTimers());

it.each([
  [
    'running Codex threads',
    call('thread/list', {}, { data: oneTooMany((index) => thread(active(), { id: `t-${index}` })) }),
    't-0',
  ],
  [
    'open Codex asks',
    [hear(turn.started, ...oneTooMany((id) => turn.request(id, 'item/fileChange/requestApproval')))],
    THREAD,
  ],
  [
    'running Codex tasks',
    [get('wham/tasks/list', { items: oneTooMany((index) => ({ id: `task_${index}`, task_status_display: RUNNING })) })],
    'task_0',
  ],
])('reports over_limit for too many %s', async (name, steps, thread) => {
  const signals = await signalsOf(adapter, { name, page: HOME, steps });
  expect(signals.filter(({ cause }) => cause === 'over_limit')).toMatchObject([{ kind: 'break', thread }]);
});
