import { describe, expect, it } from 'vitest';
import { BEGUN, complete, DONE, idle, RECORD } from '../model/story';
import { about, Background, ORIGIN, withFakeClock } from '../support/background';

withFakeClock();

describe('a page', () => {
  it('cannot touch another site’s thread of the same id', async () => {
    const app = new Background();
    await (await app.open(1, 'a')).say(BEGUN);
    await (await app.open(2, 'a', { origin: 'https://chatgpt.com' })).say(
      DONE.map((each) => ({ ...each, origin: ORIGIN, provider: 'claude' })),
    );
    expect(await app.rows()).toMatchObject([
      { provider: 'chatgpt', state: 'completed' },
      { provider: 'claude', state: 'running' },
    ]);
  });

  it('on a site that is not watched is told so, and leaves nothing', async () => {
    const app = new Background();
    const config = await (await app.open(1, 'a', { origin: 'https://claude.ai:8443' })).say(DONE);
    expect([config.provider, (await app.snapshot()).threads]).toEqual([null, []]);
  });

  it.each(['//evil.test/', '/\\evil.test', '@evil.test', '.evil.test/', 'javascript:alert(1)'])(
    'cannot make a click lead to %s',
    async (path) => {
      const app = new Background();
      const tab = await app.open(1, 'a');
      await tab.say(DONE);
      await tab.send([{ kind: 'describe', thread: 'a', path }]);
      expect(await app.rows()).toMatchObject([{ url: `${ORIGIN}/chat/a` }]);
    },
  );

  it('that flooded its relay has its turns unknown', async () => {
    const app = new Background();
    await (await app.open(1, 'a')).send(about('a', BEGUN), { trouble: 'over_limit' });
    expect(await app.states()).toEqual({ a: 'unknown: over_limit' });
  });

  it('makes no row of history, nor of an end that was never seen running', async () => {
    const app = new Background();
    await (await app.open(1, 'a')).send([
      ...about('b', complete(RECORD)),
      ...about('c', complete()),
      ...about('d', idle()),
    ]);
    expect([await app.rows(), app.titles]).toEqual([[], []]);
  });
});
