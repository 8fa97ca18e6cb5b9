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

async function play(chances) {
  useFakeClock();
  const app = new Background();
  const tab = await app.open(1, '~new');
  let hasDied = false;
  const death = new Promise((resolve) => {
    app.restartWorker(mortal(app.browser.platform(), chances, () => resolve('died')));
  });
  for (const signals of STORY) {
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

it('loses no alert and doubles none, wherever the worker dies', async () => {
  const last = ['Blocked: provider error · Claude', 'Finished · Claude'];
  const titles = ['Needs you: permission · Claude', 'Needs you: question · Claude', 'Finished · Claude', ...last];
  let deaths = 0;
  for (let hasDied = true; hasDied; deaths += 1) {
    const outcome = await play(deaths);
    expect(outcome, `death at chance ${deaths}`).toMatchObject({ titles, badge: 2, showing: last });
    hasDied = outcome.hasDied;
  }
  expect(deaths).toBeGreaterThan(30);
});
