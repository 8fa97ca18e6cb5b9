import { expect, it, vi } from 'vitest';
import { answer, ask, BEGUN, complete, fail, progress, send } from '../model/story';
import { about, Background, useFakeClock, view, withFakeClock } from '../support/background';

withFakeClock();

/** A platform whose worker dies at its nth chance: just before, or just after, a call that leaves a trace. */
function mortal(platform, chances, onDeath) {
  const isAlive = () => {
    if (chances-- === 0) onDeath();
    return chances >= 0;
  };
  const never = new Promise(() => {});
  const wrap = (owner, names) => {
    const wrapped = names.map((name) => [
      name,
      async (...values) => {
        const result = await (isAlive() ? owner[name](...values) : never);
        return isAlive() ? result : never;
      },
    ]);
    return Object.assign(Object.create(owner), owner, Object.fromEntries(wrapped));
  };
  const { channels, store } = platform;
  const notifications = wrap(channels.notifications, ['show', 'clear']);
  return { ...platform, store: wrap(store, ['commit']), channels: { ...wrap(channels, ['showBadge']), notifications } };
}

const STORY = [
  () => about('~new', BEGUN),
  () => [...about('~new', ask({ id: 'x' })), { kind: 'rename', thread: '~new', to: 'a' }, view('a')],
  () => about('a', ask({ id: 'y', reason: 'question' })),
  () => about('a', answer(), complete()),
  () => [...about('a', send('two'), fail()), ...about('b', progress(), complete())],
];

const BATCHED = [() => about('a', complete()), () => about('b', complete())];

async function play(chances, story) {
  useFakeClock();
  const app = new Background();
  const tab = await app.open(1, '~new');
  if (story === BATCHED) {
    await tab.send([...about('a', BEGUN), ...about('b', BEGUN)]);
    await app.ask({ type: 'batch.add', keys: (await app.rows()).map(({ key }) => key) });
  }
  let hasDied = false;
  const death = new Promise((resolve) => {
    app.restartWorker(mortal(app.browser.platform(), chances, () => resolve('died')));
  });
  for (const signals of story) {
    vi.advanceTimersByTime(3000);
    const batch = tab.batch(signals());
    if ((await Promise.race([tab.deliver(batch), ...(hasDied ? [] : [death])])) !== 'died') continue;
    hasDied = true;
    app.restartWorker();
    await tab.deliver(batch);
  }
  return {
    hasDied,
    titles: app.titles,
    badge: app.badge,
    showing: [...app.browser.showing.values()].map(({ title }) => title),
  };
}

const LAST = ['Blocked: provider error · Claude', 'Finished · Claude'];
const ALL = ['Needs you: permission · Claude', 'Needs you: question · Claude', 'Finished · Claude', ...LAST];
const ONCE = ['Finished: 2 · the wait is over'];

it.each([
  ['alert', STORY, ALL, LAST, 30],
  ['batch’s alert', BATCHED, ONCE, ONCE, 10],
])('loses no %s and doubles none, wherever the worker dies', async (_, story, titles, showing, fewestDeaths) => {
  let deaths = 0;
  for (let hasDied = true; hasDied; deaths += 1) {
    const outcome = await play(deaths, story);
    expect(outcome, `death at chance ${deaths}`).toMatchObject({ titles, badge: 2, showing });
    hasDied = outcome.hasDied;
  }
  expect(deaths).toBeGreaterThan(fewestDeaths);
});
