import { expect, it } from 'vitest';
import { changedKeys, withLatest } from '../../components/inbox/history-changes';
import { ask, BEGUN, complete, DONE, progress, send } from '../model/story';
import { about, Background, withFakeClock } from '../support/background';

withFakeClock();

it('follows the history as a whole read would give it, which it needs only when an end was missed', async () => {
  const background = new Background();
  const whole = async () => (await background.ask({ type: 'history' })).turns;
  const tab = await background.open(1, 'a');
  let [rows, turns] = [await background.rows(), await whole()];

  async function follow(change) {
    await change;
    const before = rows;
    rows = await background.rows();
    const keys = changedKeys(before, rows);
    if (keys.length === 0) return 'nothing';
    const updated = withLatest(turns, keys, (await background.ask({ type: 'history.latest', keys })).turns);
    turns = updated ?? (await whole());
    const outline = (list) => list.map(({ key, turnId, state, title }) => `${key} ${turnId} ${state} ${title}`).sort();
    expect(outline(turns)).toEqual(outline(await whole()));
    return updated ? 'latest' : 'whole';
  }

  expect(await follow(tab.say(BEGUN))).toBe('latest');
  expect(await follow(tab.say(progress({ phase: 'thinking' })))).toBe('nothing');
  expect(await follow(tab.say(complete()))).toBe('latest');
  expect(await follow(background.ask({ type: 'thread.markAllSeen' }))).toBe('nothing');
  expect(await follow(tab.say(send('two'), ask()))).toBe('latest');
  expect(await follow(background.ask({ type: 'thread.rename', key: rows[0].key, name: 'Mine' }))).toBe('latest');
  expect(await follow(tab.say(send('three')))).toBe('whole');
  expect(await follow(tab.send(about('~new', DONE)))).toBe('latest');
  expect(await follow(tab.send([{ kind: 'rename', thread: '~new', to: 'b' }]))).toBe('latest');
  expect(await follow(tab.close())).toBe('latest');
});
