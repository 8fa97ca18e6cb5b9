/** Routes the requests of the extension's own pages to the commands, the views and the sources. */
import * as v from 'valibot';
import { type Answer, type Refusal, type Request, RequestSchema } from '../messages/requests';
import type { RowAction } from '../messages/views';
import { addToBatch, cancelBatch } from './batch';
import { testChannel } from './commands/channel-test';
import {
  canRename,
  markAllSeen,
  markThread,
  muteThread,
  renameThread,
  snoozeThread,
  unseenKeys,
} from './commands/marking';
import { openNext, openThread } from './commands/opening';
import { deleteAllData, updateSettings } from './commands/settings';
import { undo, undoably } from './commands/undo';
import type { Monitor } from './monitor';
import type { ThreadRecord } from './record';
import { explain } from './views/explanation';
import { history } from './views/history';
import { report } from './views/report';
import { snapshot } from './views/snapshot';

export type ParsedRequest<Type> = Extract<v.InferOutput<typeof RequestSchema>, { type: Type }>;

/** A handler that returns nothing has succeeded. */
export type RequestHandlers = {
  [Type in Request['type']]?: (
    request: ParsedRequest<Type>,
  ) => Promise<Answer<Type> | Refusal | undefined> | Promise<void>;
};

const NO_SUCH_THREAD: Refusal = { field: 'key', error: 'key names no thread' };

/** Each changes a stored value, and would put a default in place of the rest of it. */
const NEED_KEPT_VALUES: Request['type'][] = [
  'settings.update',
  'site.add',
  'site.propose',
  'site.remove',
  'thread.mute',
  'undo',
];

function handlersOf(monitor: Monitor): RequestHandlers {
  const { threads, clock, platform } = monitor;
  const read = <View>(view: () => Promise<View>): Promise<View> => monitor.step(() => {}, view);
  const readThread = <View>(key: string, view: (record: ThreadRecord) => View): Promise<View | Refusal> =>
    monitor.step(
      () => threads.load([key]),
      () => {
        const record = threads.get(key);
        return record ? view(record) : NO_SUCH_THREAD;
      },
    );
  const onThread = async (command: () => Promise<boolean>): Promise<Refusal | undefined> =>
    (await monitor.step(command)) ? undefined : NO_SUCH_THREAD;
  const act = (action: RowAction, key: string, command: () => Promise<boolean>): Promise<Refusal | undefined> =>
    onThread(() => undoably(monitor, action, [key], command));
  const rename = async (key: string, name: string): Promise<Refusal | undefined> => {
    const record = await threads.find(key);
    if (!record) return NO_SUCH_THREAD;
    if (!canRename(record, monitor.settings.value)) return { error: platform.channels.translate('rename_refused') };
    await undoably(monitor, 'rename', [key], () => renameThread(monitor, key, name));
    return undefined;
  };
  return {
    snapshot: () => read(() => snapshot(monitor)),
    history: () =>
      read(async () => {
        const stored = await platform.store.readAll();
        return { turns: history(stored.threads, stored.turns, clock) };
      }),
    'history.latest': ({ keys }) => read(async () => ({ turns: history(await platform.store.read(keys), [], clock) })),
    'thread.explain': ({ key }) => readThread(key, (record) => explain(record, threads.assessments.get(key), clock)),
    'thread.report': ({ key }) => readThread(key, (record) => ({ report: report(record, clock, platform.versions) })),
    'thread.open': ({ key }) => onThread(() => openThread(monitor, key)),
    'thread.openNext': () => monitor.step(() => openNext(monitor)),
    'thread.mark': ({ key, as }) => act(as, key, () => markThread(monitor, key, as)),
    'thread.markAllSeen': () =>
      monitor.step(() => undoably(monitor, 'seen', unseenKeys(monitor), () => markAllSeen(monitor))),
    'thread.mute': ({ key, muted }) => act(muted ? 'mute' : 'unmute', key, () => muteThread(monitor, key, muted)),
    'thread.snooze': ({ key, until }) =>
      act(until === null ? 'unsnooze' : 'snooze', key, () => snoozeThread(monitor, key, until)),
    'thread.rename': ({ key, name }) => monitor.step(() => rename(key, name)),
    undo: () => monitor.step(() => undo(monitor)),
    'batch.add': ({ keys }) => monitor.step(() => addToBatch(monitor, keys)),
    'batch.cancel': () => monitor.step(() => cancelBatch(monitor)),
    'settings.update': ({ patch }) => monitor.step(() => updateSettings(monitor, patch)),
    'data.delete': () => monitor.step(() => deleteAllData(monitor)),
    'channel.test': (request) => testChannel(monitor, request),
  };
}

export async function answer(monitor: Monitor, raw: unknown): Promise<object> {
  const parsed = v.safeParse(RequestSchema, raw, { abortEarly: true });
  if (!parsed.success) {
    const field = v.getDotPath(parsed.issues[0]) ?? 'type';
    return { field, error: `${field} is missing or not valid` } satisfies Refusal;
  }
  const { store, channels } = monitor.platform;
  if (NEED_KEPT_VALUES.includes(parsed.output.type) && !(await monitor.step(() => store.hasKeptValues))) {
    return { error: channels.translate('storage_unreadable') } satisfies Refusal;
  }
  const handlers = Object.assign(handlersOf(monitor), ...monitor.sources.map((source) => source.handlers));
  return (await handlers[parsed.output.type](parsed.output)) ?? { ok: true };
}
