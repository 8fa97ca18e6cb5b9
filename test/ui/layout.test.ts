import { expect, it } from 'vitest';
import { countGroups, holdLayout, layOut } from '../../components/inbox/layout';
import type { Row } from '../../lib/messages/views';

const row = (key, state, attention) => ({ key, state, attention }) as Row;
const outline = (slots) => slots.map(({ group, row, gone }) => `${group} ${row.key} ${gone ? 'gone' : row.state}`);

const before = [
  row('a', 'blocked', 'urgent_recovery'),
  row('b', 'waiting_for_user', 'user_action'),
  row('c', 'completed', 'informational'),
  row('d', 'running', 'none'),
  row('e', 'completed', 'none'),
];

it('groups rows by attention, then by whether they run', () => {
  expect(layOut(before).map(({ group }) => group)).toEqual(['action', 'action', 'unseen', 'running', 'rest']);
});

it('while held, updates rows in place, keeps the place of one that left, and adds new ones last', () => {
  const after = [row('f', 'blocked', 'urgent_recovery'), row('d', 'completed', 'informational'), before[1]];
  const held = holdLayout(layOut(before.slice(0, 4)), after);
  expect(outline(held)).toEqual([
    'action a gone',
    'action b waiting_for_user',
    'unseen c gone',
    'running d completed',
    'arrived f blocked',
  ]);
  expect(holdLayout(held, after)).toEqual(held);
  expect(countGroups(held)).toEqual({ action: 2, unseen: 1, running: 0, rest: 0, arrived: 1 });
});

it('while held, gives the place of a tab or of a provisional chat to the thread that it became', () => {
  const inTab = (key, threadId, placeholder) => ({
    ...row(key, 'running', 'none'),
    threadId,
    placeholder,
    tabIds: [7],
  });
  const provisional = holdLayout(layOut([inTab('tab', null, true)]), [inTab('new', null, false)]);
  const named = holdLayout(provisional, [inTab('one', '1', false)]);
  expect(outline(named)).toEqual(['running one running']);
  expect(outline(holdLayout(named, [inTab('two', '2', false)]))).toEqual(['running one gone', 'arrived two running']);
});
