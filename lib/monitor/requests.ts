/** Answers the extension's own pages. */
import * as v from 'valibot';
import { type Ledger, type Mark, mark, snooze } from '../alerts/ledger';
import { wordAlert } from '../alerts/wording';
import { type Refusal, RequestSchema } from '../messages/requests';
import { conclude } from '../model/conclude';
import { applyPatch } from '../settings/patch';
import { DEFAULT_SETTINGS, publicSettings } from '../settings/settings';
import type { Monitor } from './monitor';
import { openNext, openThread } from './opening';
import { notePushResult, sendPush } from './pusher';
import type { ThreadRecord } from './record';
import { addSite, proposeSite, removeSite } from './sites';
import { explain } from './views/explanation';
import { history } from './views/history';
import { report } from './views/report';
import { snapshot } from './views/snapshot';
import type { World } from './world';

type Request = v.InferOutput<typeof RequestSchema>;

type Query = 'snapshot' | 'history' | 'thread.explain' | 'thread.report' | 'site.recognise' | 'channel.test';
type Command = Exclude<Request, { type: Query }>;

const DONE = { ok: true };
const NO_SUCH_THREAD: Refusal = { field: 'key', error: 'key names no thread' };

async function amend(
  world: World,
  key: string,
  change: (ledger: Ledger, event: string | null) => Ledger,
): Promise<object> {
  await world.threads.load([key], world.now);
  const record = world.threads.get(key);
  if (!record) return NO_SUCH_THREAD;
  world.threads.put({
    ...record,
    ledger: change(record.ledger, conclude(record.facts, world.now, world.clocks).event),
  });
  return DONE;
}

function markThread(world: World, key: string, as: Mark): Promise<object> {
  return amend(world, key, (ledger, event) => mark(ledger, event, as, world.now));
}

async function eraseTitles(world: World): Promise<void> {
  const { threads } = await world.platform.store.readAll();
  await world.platform.store.discardDamaged();
  await world.threads.load(
    threads.filter(({ title }) => title !== null).map(({ key }) => key),
    world.now,
  );
  for (const record of [...world.threads.all()])
    if (record.title !== null) world.threads.put({ ...record, title: null });
  for (const tab of Object.values(world.session.tabs)) world.putTab({ ...tab, title: null });
}

async function updateSettings(world: World, patch: unknown): Promise<object> {
  const result = applyPatch(world.settings, patch);
  if ('error' in result) return result;
  if (world.settings.titles && !result.settings.titles) await eraseTitles(world);
  if (world.settings.push.url !== result.settings.push.url) world.kept.pushFailure = null;
  world.kept.settings = result.settings;
  world.threads.touchAll();
  return { settings: publicSettings(result.settings) };
}

/** Threads, history, settings and added sites. Open tabs go on being watched from their next turn. */
async function deleteAllData(world: World): Promise<void> {
  for (const { origin } of world.kept.sites) await removeSite(world, origin);
  world.threads.clear();
  for (const tab of Object.values(world.session.tabs)) world.putTab({ ...tab, title: null });
  Object.assign(world.kept, { settings: DEFAULT_SETTINGS, gaps: [], drift: {}, pushFailure: null, sweptAt: null });
  await world.platform.store.clear();
  world.markUnsaved();
}

async function testChannel(
  monitor: Monitor,
  { channel, kind }: Extract<Request, { type: 'channel.test' }>,
): Promise<object> {
  const world = await monitor.step((current) => current);
  const { channels } = world.platform;
  const { profileName, alerts } = world.settings;
  const body = channels.translate('alert_test_body');
  const subject = { providerName: channels.translate('app_name'), title: body, account: null, incognito: false };
  const wording = wordAlert({ kind, reason: null }, subject, profileName, channels.translate);
  if (channel === 'sound') await channels.playSound(kind, alerts.volume);
  if (channel === 'notification') await channels.notifications.clear('test');
  if (channel === 'notification') await channels.notifications.show('test', wording, { stayOnScreen: false });
  if (channel !== 'push') return DONE;
  const blank = { reason: null, threadId: null, threadTitle: null, url: null };
  const facts = { id: `test ${world.now}`, provider: 'turnwatch', profile: profileName || null, at: world.now };
  const result = await sendPush(world, { ...wording, ...blank, ...facts, kind: 'test', state: 'inactive' });
  await monitor.step(() => notePushResult(world, result));
  return result.ok
    ? DONE
    : { error: result.status === null ? 'push got no response' : `push got HTTP ${result.status}` };
}

function inspect(monitor: Monitor, key: string, view: (world: World, record: ThreadRecord) => object): Promise<object> {
  return monitor.step(
    (world) => world.threads.load([key], world.now),
    (world) => {
      const record = world.threads.get(key);
      return record ? view(world, record) : NO_SUCH_THREAD;
    },
  );
}

async function carryOut(world: World, request: Command): Promise<object | undefined> {
  switch (request.type) {
    case 'settings.update':
      return updateSettings(world, request.patch);
    case 'site.add':
      return addSite(world, request);
    case 'site.propose':
      return proposeSite(world, request);
    case 'site.remove':
      return removeSite(world, request.origin);
    case 'thread.open':
      return (await openThread(world, request.key)) ? DONE : NO_SUCH_THREAD;
    case 'thread.openNext':
      return void (await openNext(world));
    case 'thread.mark':
      return markThread(world, request.key, request.as);
    case 'thread.markAllSeen':
      for (const [key, { attention }] of world.threads.standings)
        if (attention !== 'none') await markThread(world, key, 'seen');
      return DONE;
    case 'thread.mute':
      return amend(world, request.key, (ledger) => ({ ...ledger, muted: request.muted }));
    case 'thread.snooze':
      return amend(world, request.key, (ledger, event) => snooze(ledger, event, request.until));
    case 'data.delete':
      return void (await deleteAllData(world));
  }
}

export async function answer(monitor: Monitor, raw: unknown): Promise<object> {
  const parsed = v.safeParse(RequestSchema, raw, { abortEarly: true });
  if (!parsed.success) {
    const field = v.getDotPath(parsed.issues[0]) ?? 'type';
    return { field, error: `${field} is missing or not valid` } satisfies Refusal;
  }
  const request = parsed.output;
  const unchanged = (): void => {};
  switch (request.type) {
    case 'snapshot':
      return monitor.step(unchanged, snapshot);
    case 'history':
      return monitor.step(unchanged, async (world) => ({ turns: await history(world) }));
    case 'thread.explain':
      return inspect(monitor, request.key, explain);
    case 'thread.report':
      return inspect(monitor, request.key, (world, record) => ({ report: report(world, record) }));
    case 'site.recognise':
      return { provider: await monitor.platform.hosts.recognise(request.tabId) };
    case 'channel.test':
      return testChannel(monitor, request);
    default:
      return (await monitor.step((world) => carryOut(world, request))) ?? DONE;
  }
}
