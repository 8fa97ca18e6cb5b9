import { parseJson } from '../../wire/json';
import type { Sink } from '../../wire/sink';
import { sse } from '../../wire/sse';
import { dig, isObject, listAt, textAt } from '../shared/json';
import { type Patch, patchResolver } from '../shared/patches';
import type { Activity, Connection, TurnHandle } from '../types';
import { reasonOfNotice } from './errors';
import { reportStatus } from './status';

/** `finish` and `close` come after failures too, so they end nothing. */
const BOOKKEEPING = new Set(['update_session', 'update_file', 'update_parent_message', 'finish', 'close']);
const WORK = /^response\/(?:fragments|content)(?:\/|$)/;

export function readStream(connection: Connection, turn: TurnHandle): Sink {
  const resolve = patchResolver({ firstOp: 'SET', listOp: 'BATCH' }, replyPatches(connection, turn));
  return sse(({ event, data }) => {
    if (BOOKKEEPING.has(event)) return;
    const payload = parseJson(data);
    if (event === 'ready') {
      turn.alias(dig(payload, 'response_message_id'));
      turn.busy();
    } else if (event === 'title') {
      turn.describe({ title: textAt(payload, 'content') });
    } else if (event === 'hint' || event === 'toast') {
      const reason = reasonOfNotice(payload);
      if (reason) turn.fail(reason);
    } else if (event !== 'message' || !resolve(payload)) {
      connection.unrecognised(payload);
    }
  });
}

function replyPatches(connection: Connection, turn: TurnHandle): (patch: Patch) => void {
  let activity: Activity = 'streaming';
  let mayAutoContinue = false;

  function onStatus(status: unknown): void {
    if (!reportStatus(turn, status, mayAutoContinue)) connection.unrecognised({ status });
  }

  /** A snapshot opens a resumed stream too, so it does not count as progress. */
  function onSnapshot(reply: unknown): void {
    activity = activityOf(dig(reply, 'fragments')) ?? activity;
    mayAutoContinue = dig(reply, 'auto_continue') === true;
    turn.alias(dig(reply, 'message_id'));
    if (dig(reply, 'status') === 'WIP') turn.busy(activity);
    else onStatus(dig(reply, 'status'));
  }

  return ({ path, value }) => {
    if (WORK.test(path)) {
      if (path === 'response/fragments') activity = activityOf(value) ?? activity;
      turn.progress(activity);
    } else if (path === 'response/status') onStatus(value);
    else if (path === 'response/auto_continue') mayAutoContinue = value === true;
    else if (isObject(dig(value, 'response'))) onSnapshot(dig(value, 'response'));
  };
}

function activityOf(fragments: unknown): Activity | undefined {
  const type = textAt(listAt(fragments).at(-1), 'type');
  if (type === undefined) return undefined;
  if (type === 'THINK') return 'reasoning';
  return /^(?:SEARCH|TOOL_)/.test(type) ? 'using_tools' : 'streaming';
}
