import { expect, it } from 'vitest';
import { countByState } from '../../components/inbox/summary';

const order = (...items) =>
  countByState(items.map(([state, attention, reason = null]) => ({ state, attention, reason }))).map(
    ({ state }) => state,
  );

it('leads with the most urgent state, which one that was seen or dismissed is not', () => {
  expect(order(['waiting_for_user', 'user_action'], ['blocked', 'urgent_recovery'])[0]).toBe('blocked');
  expect(order(['running'], ['blocked']), 'in the history').toEqual(['blocked', 'running']);
  expect(order(['blocked', 'none'], ['running', 'none'], ['unknown', 'informational'])).toEqual([
    'unknown',
    'running',
    'blocked',
  ]);
});

it('counts a reply that went quiet apart from finished and stalled ones', () => {
  expect(order(['stalled', 'none', 'went_quiet'], ['stalled', 'none'], ['completed', 'none'])).toEqual([
    'completed',
    'went_quiet',
    'stalled',
  ]);
});
