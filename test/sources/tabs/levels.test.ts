/** What the background makes of the levels that tabs report, from the real page runtime. */
import { expect, it } from 'vitest';
import { claude } from '../../../lib/providers/claude/site';
import generic from '../../../lib/providers/generic/adapter';
import { MINUTE } from '../../model/story';
import { WIRES } from '../../providers/generic/protocols/wire';
import { Background, ORIGIN, withFakeClock } from '../../support/background';
import { SECRET } from '../../support/scenario';
import { SimulatedTab } from '../../support/simulate';

withFakeClock();

const SITE = 'https://chat.example';
const rewritten = { site: claude, traffic: () => ({}) };
const { opening, endings, encode } = WIRES['openai-chat'];
const streams = (body, url = '/api/reply') => ({
  http: { method: 'POST', url, body: JSON.stringify({ prompt: SECRET, [SECRET]: 1 }) },
  response: { contentType: 'text/event-stream', body },
  ending: 'close',
});
const TRAFFIC = {
  protocol: [streams([...opening, ...endings.stop].map(encode).join(''))],
  activity: [streams(`data: {"token":"${SECRET}","${SECRET}":{"at":1}}\n\n`, `/api/${SECRET}/reply?key=${SECRET}`)],
  unsupported: [],
};

async function open(adapter, origin, app = new Background()) {
  if (adapter === generic) await app.ask({ type: 'site.add', origin, provider: 'generic' });
  const tab = new SimulatedTab(app, adapter, new URL(`${origin}/chat/one`));
  const send = async (level, wait = 20_000) => {
    for (const step of [{ userSends: true }, ...TRAFFIC[level], { wait }]) await tab.play(step);
  };
  return { app, send };
}

it.each([
  ['protocol', 'protocol_only'],
  ['activity', 'activity_only'],
  ['unsupported', 'unsupported'],
])('a built-in site that falls to %s gets a notice, which lasts through a restart', async (level, symptom) => {
  const { app, send } = await open(rewritten, ORIGIN);
  await send(level);
  app.restartBrowser();
  await app.wait(MINUTE);
  expect(await app.snapshot()).toMatchObject({
    levels: { [ORIGIN]: level },
    notices: [{ kind: 'drift', provider: 'claude', site: ORIGIN, symptom }],
  });
});

it.each(Object.keys(TRAFFIC))('a generic site at %s has its level and no notice', async (level) => {
  const { app, send } = await open(generic, SITE);
  await send(level);
  await send(level);
  expect(await app.snapshot()).toMatchObject({ levels: { [SITE]: level }, notices: [] });
  await app.ask({ type: 'site.remove', origin: SITE });
  expect((await app.snapshot()).levels).toEqual({});
});

it('the notice goes once the adapter reads a turn again', async () => {
  const { app, send } = await open(rewritten, ORIGIN);
  await send('activity');
  await app.tab(2, ORIGIN).send([{ kind: 'level', thread: 'two', level: 'adapter' }]);
  expect(await app.snapshot()).toMatchObject({ levels: { [ORIGIN]: 'adapter' }, notices: [] });
});

it('a tab that is older than the install gives no notice, and an incognito one leaves no level', async () => {
  const app = new Background();
  const level = { kind: 'level', thread: 'a', level: 'activity' };
  await app.tab(1, ORIGIN, { incognito: true }).send([level]);
  expect((await app.snapshot()).levels).toEqual({});
  await app
    .tab(2, ORIGIN)
    .send([{ kind: 'view', view: { thread: 'a', path: '/', markers: 'idle', late: true } }, level]);
  expect(await app.snapshot()).toMatchObject({ levels: { [ORIGIN]: 'activity' }, notices: [] });
});

it('the report has the outline of what followed the send, and no text or value', async () => {
  const { app, send } = await open(rewritten, ORIGIN);
  await send('activity');
  app.restartWorker();
  const { report } = await app.ask({ type: 'thread.report', key: (await app.rows())[0].key });
  expect(report.toLowerCase()).not.toMatch(/canary|5ec2e7/);
  expect(JSON.parse(report)).toMatchObject({
    level: 'activity',
    outline: [
      {
        method: 'POST',
        host: 'claude.ai',
        path: '/api/*/reply',
        type: 'text/event-stream',
        requestKeys: ['prompt', '*'],
        keys: ['token', '*', '*.at'],
      },
    ],
  });
});

it('Went quiet has its own setting, sound and push', async () => {
  const { app, send } = await open(generic, SITE);
  const update = (patch) => app.ask({ type: 'settings.update', patch });
  await update({ alerts: { kinds: { finished: 'neither', stalled: 'neither' } } });
  await update({ push: { channel: 'webhook', url: 'https://hook.example/', afterMs: 1000 } });
  await send('activity');
  expect(app.newAlerts()).toEqual(['Went quiet: reply stopped arriving, may be ready · chat.example']);
  expect(app.browser.sounds).toEqual(['went_quiet']);
  expect(app.browser.pushes).toMatchObject([{ kind: 'went_quiet', state: 'stalled', reason: 'went_quiet' }]);

  await update({ alerts: { kinds: { finished: 'both', went_quiet: 'neither' } } });
  await send('activity');
  expect([app.newAlerts().length, app.browser.sounds.length, app.browser.pushes.length]).toEqual([0, 1, 1]);
});

it('a send that cannot be followed says so at once in front, and once a site a day', async () => {
  const { app, send } = await open(generic, SITE);
  await app.bringForward(1);
  const counts = [];
  for (const wait of [MINUTE, 24 * 60 * MINUTE, MINUTE]) {
    await send('unsupported', 11_000);
    counts.push(app.newAlerts().length);
    expect(await app.rows()).toMatchObject([{ state: 'unknown', reason: 'unsupported' }]);
    await app.sleep(wait);
  }
  expect(counts).toEqual([1, 0, 1]);
});

it.each([
  [undefined, 'llamacpp'],
  ['generic', 'generic'],
])('a known product on a site that was added as %s is read as %s', async (provider, readAs) => {
  const app = new Background();
  expect(await app.ask({ type: 'site.add', origin: SITE, provider })).toEqual({
    site: { origin: SITE, provider: 'generic', granted: true },
  });
  app.restartWorker();
  app.browser.products.set(1, 'llamacpp');
  await app.tab(1, SITE).send([]);
  await app.settle();
  await app.ask({ type: 'site.add', origin: SITE });
  expect((await app.snapshot()).sites).toEqual([{ origin: SITE, provider: readAs, granted: true }]);
});
