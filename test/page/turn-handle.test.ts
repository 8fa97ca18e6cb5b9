import { describe, expect, it } from 'vitest';
import { MAX_THREADS_PER_TAB } from '../../lib/messages/limits';
import { BoundedMap } from '../../lib/providers/shared/bounded';
import { answered, finishedWith, get, more, needsYou, post, quietly, seconds, stopped } from '../support/story';
import { chat, events, onExample } from './example';

const list = (...rows: unknown[]) => answered(get('/api/list'), rows);
const moreOn = (on: string, ...calls: unknown[]) => ({ ...more(events(...calls)), on });

describe('a send that names no thread, while the addressed one runs', () => {
  const first = chat('first', [['progress']], 'hold', 'first');

  it.each([
    ['at once', [chat(undefined, [['identify', 'second'], ['progress']], 'hold', 'second')]],
    ['after some work', [chat(undefined, [['progress']], 'hold', 'second'), moreOn('second', ['identify', 'second'])]],
    ['after a pause', [chat(undefined, [], 'hold', 'second'), seconds(5), moreOn('second', ['identify', 'second'])]],
  ])('leaves that turn alone when it is named for another %s', (_, second) =>
    onExample('/c/first', [
      first,
      ...second,
      quietly('running', { thread: 'first' }),
      quietly('running', { thread: 'second' }),
      moreOn('first', ['complete']),
      finishedWith({ thread: 'first' }),
      moreOn('second', ['complete']),
      finishedWith({ thread: 'second' }),
    ]),
  );

  it('replaces that turn when it is never named', () =>
    onExample('/c/first', [
      first,
      chat(undefined, [['progress']], 'hold', 'second'),
      seconds(2),
      moreOn('first', ['complete']),
      quietly('running'),
      moreOn('second', ['complete']),
      finishedWith(),
    ]));
});

it('counts a Stop in the traffic for a turn that only markers opened', () =>
  onExample('/c/first', [
    { dom: '<p class="reply" id="1"></p><i class="stop"></i>' },
    seconds(2),
    quietly('running'),
    answered(post('/api/stop', {}), {}),
    { dom: '<p class="reply done" id="1"></p>' },
    seconds(5),
    stopped,
  ]));

describe('an ask on a turn never seen running', () => {
  const card = { dom: '<textarea></textarea><div class="ask"></div>' };
  const asking = list(['first', 'ask', 'permission', { id: 'ask-1' }]);

  it.each([
    ['a marker', [{ dom: '<textarea></textarea>' }, seconds(1), card, seconds(1)]],
    ['a record', [asking]],
  ])('is history when %s shows it as the page loads', (_, steps) =>
    onExample('/c/first', [...steps, quietly('waiting_for_user')]),
  );

  it.each([
    ['a marker', [{ dom: '<textarea></textarea>' }, seconds(30), card, seconds(1)]],
    ['a record', [list(), seconds(30), asking]],
  ])('is news when %s shows it later', (_, steps) => onExample('/c/first', [...steps, needsYou('permission')]));
});

it('reports what a turn is doing, a cut reply, the asking tool and the project', async () => {
  const calls = [
    ['describe', { project: 'tides' }],
    ['progress', 'using_tools'],
    ['ask', 'permission', { id: 'ask-1', tool: 'run\nshell' }],
    ['complete', { truncated: true }],
  ];
  const { signals } = await onExample('/c/first', [chat('first', calls)]);
  expect(signals.find(({ kind }) => kind === 'progress')).toMatchObject({ phase: 'thinking', detail: 'using_tools' });
  expect(signals.find(({ kind }) => kind === 'complete')).toMatchObject({ truncated: true });
  expect(signals.at(-1)).toMatchObject({ project: 'tides', askingTool: { askId: 'ask-1', name: 'run shell' } });

  const temporary = await onExample('/c/first', [chat('first', [['describe', { temporary: true }], ...calls])]);
  expect(JSON.stringify(temporary.signals)).not.toMatch(/tides|shell/);
});

describe('a full table', () => {
  it('evicts what is over before what is live, and says when it cannot', () => {
    const dropped = [];
    const table = new BoundedMap(2, { isLive: (value) => value === 'live', onOverflow: (_, key) => dropped.push(key) });
    table.set('a', 'live').set('b', 'over').set('c', 'live');
    expect([[...table.keys()], dropped]).toEqual([['a', 'c'], []]);
    table.set('d', 'live');
    expect([[...table.keys()], dropped]).toEqual([['c', 'd'], ['a']]);
  });

  it('keeps a running temporary chat through a long list of finished ones', async () => {
    const old = Array.from({ length: 2.5 * MAX_THREADS_PER_TAB }, (_, index) => [`old-${index}`, 'complete']);
    const { signals } = await onExample('/c/other', [
      chat('first', [['describe', { temporary: true }], ['progress']], 'hold', 'first'),
      list(...old),
      moreOn('first', ['describe', { title: 'Private' }], ['ask', 'question']),
      needsYou('question', { thread: 'first' }),
    ]);
    expect(JSON.stringify(signals)).not.toContain('Private');
  });
});
