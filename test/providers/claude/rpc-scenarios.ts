import { actions, rpcPath, subscription } from '../../standins/claude/client/requests.js';
import * as wire from '../../standins/claude/wire/rpc';
import { type Ending, type PlainTurn, SECRET, type Step } from '../../support/scenario';
import {
  blocked,
  finished,
  minutes,
  needsYou,
  noResult,
  noTurn,
  pastGrace,
  pastStreamingSilence,
  quietly,
  running,
  seconds,
  stalled,
  stopped,
  storiesOn,
} from '../../support/story';
import { CHAT, CHAT_PAGE, limited, NEW_PAGE, RESETS_AT } from './steps';

const { blocks, chat, reply, snapshot, update } = wire;

function call(method: string, contentType: string, body: Uint8Array, answer: Uint8Array[], status = 200) {
  return {
    http: { method: 'POST', url: rpcPath(method), headers: { 'content-type': contentType }, body },
    response: { status, contentType, body: Buffer.concat(answer) },
  };
}

const subscribe = (...frames: Uint8Array[]): Step => ({
  ...call('StreamTimeline', 'application/connect+proto', subscription(CHAT), [wire.heartbeat, ...frames]),
  ending: 'hold',
});
const perform = (action: Uint8Array, status = 200): Step => ({
  ...call('PerformAction', 'application/proto', action, [], status),
  ending: 'close',
});
const tell = (...frames: Uint8Array[]): Step => ({ more: Buffer.concat(frames), ending: 'hold' });
const close = (ending: Ending = 'close'): Step => ({ more: wire.trailer, ending });

const message = (replyId: string) => ({ prompt: SECRET, promptId: `for-${replyId}`, replyId });
const send = (replyId = 'a1', status = 200) => perform(actions.send(CHAT, message(replyId)), status);
const working = (id = 'a1') => ({ chat: chat('running', id), messages: [wire.prompt(`for-${id}`), reply(id)] });
const ended = (why: wire.StopReason = 'end_turn', id = 'a1') => ({
  chat: chat('idle', id),
  messages: [reply(id, why)],
});
const words = wire.append('a1', SECRET);
const earlier = snapshot(ended('end_turn', 'a0'));
const begun = [subscribe(earlier), send(), tell(update(working()), words)];
const end = tell(update(ended()));
const asking = { chat: chat('waiting', 'a1'), asks: [wire.ask('e1', 'permission', SECRET)] };
const research = (status: Parameters<typeof blocks.research>[0]) => update({ blocks: [blocks.research(status)] });

export const rpcTurn: PlainTurn = {
  name: 'timeline',
  page: CHAT_PAGE,
  opening: [send(), subscribe(earlier)],
  events: [update(working()), words, update({ blocks: [blocks.text('a1', SECRET)] }), update(ended())],
  trailing: [wire.heartbeat],
  unknownEvents: [wire.event({ 99: { 1: SECRET } }), wire.event({ 1: { 98: SECRET, 2: { 97: 1 } } })],
  replay: [subscribe(snapshot(ended()))],
};

export const rpcScenarios = [
  ...storiesOn(NEW_PAGE, {
    'timeline: a new chat subscribes after its send, to a snapshot from before it': [
      send(),
      subscribe(snapshot({ chat: chat('idle') })),
      pastGrace,
      quietly('running', { thread: CHAT }),
      { navigate: `/chat/${CHAT}` },
      tell(update({ ...ended(), chat: chat('idle', 'a1', { title: 'Trip plan' }) })),
      { expect: { state: 'completed', title: 'Trip plan', alerts: ['Finished'] } },
    ],
  }),
  ...storiesOn(CHAT_PAGE, {
    'timeline: a snapshot, a warm-up and an idle error start no turn': [
      subscribe(earlier),
      perform(actions.warmUp(CHAT, message('a1'))),
      tell(wire.error(wire.errors.messageLimit(SECRET))),
      noTurn,
    ],
    'timeline: a reply ends its turn with no status, and nothing else that is complete does': [
      ...begun,
      tell(update({ messages: [wire.prompt('h2'), reply('a0', 'end_turn')] }), wire.limitExceeded(RESETS_AT)),
      running,
      tell(update({ messages: [reply('a1', 'end_turn')] })),
      finished,
    ],
    'timeline: a turn survives each reopening in silence': [
      ...begun,
      ...[[], [snapshot(working())], []].flatMap((frames) => [close(), subscribe(...frames), pastGrace, running]),
      close(),
      subscribe(snapshot(ended())),
      finished,
      close(),
      subscribe(snapshot(ended())),
      pastGrace,
      quietly('completed'),
    ],
    'timeline: a stream that never comes back loses the turn, until it does': [
      ...begun,
      close(),
      pastGrace,
      noResult,
      subscribe(update(ended())),
      finished,
    ],
    'timeline: a stream that closes between the send and its first event loses the turn': [
      subscribe(earlier),
      send(),
      close(),
      pastGrace,
      noResult,
    ],
    'timeline: a network error has 30 s to recover': [
      ...begun,
      close('reset'),
      seconds(28),
      running,
      seconds(2),
      blocked('network'),
    ],
    'timeline: heartbeats and snapshots are not work': [
      ...begun,
      minutes(1),
      tell(wire.heartbeat, update({})),
      close(),
      subscribe(snapshot({ chat: chat('running', 'a1') })),
      seconds(65),
      stalled,
    ],
    'timeline: a running tool may be silent for long': [
      ...begun,
      tell(update({ blocks: [blocks.tool('t1', true), blocks.text('a1', SECRET)] })),
      minutes(12),
      running,
      tell(update({ blocks: [blocks.tool('t1', false)] }), words),
      pastStreamingSilence,
      stalled,
    ],
    'timeline: a turn is picked up after a reload': [
      ...begun,
      { reload: true },
      subscribe(snapshot(working())),
      running,
      { reload: true },
      subscribe(snapshot(ended())),
      finished,
    ],
    'timeline: a turn sent from another device is followed': [
      subscribe(earlier, update(working())),
      running,
      end,
      finished,
    ],
    'timeline: compaction after the reply starts no second turn': [
      ...begun,
      end,
      finished,
      tell(
        update({ chat: chat('running', 'a1', { kind: 'compaction' }) }),
        update({ messages: [reply('filler', undefined, { parentId: 'a1' })] }),
        update({ chat: chat('idle', 'a1'), messages: [reply('filler', 'end_turn')] }),
      ),
      quietly('completed'),
    ],
    'timeline: a reply that ends while the chat runs on is not yet the end': [
      ...begun,
      tell(update({ chat: chat('running', 'a1'), messages: [reply('a1', 'end_turn')] })),
      running,
      tell(update({ chat: chat('idle') })),
      finished,
    ],
    'timeline: a turn goes on in another message after a tool call': [
      ...begun,
      tell(update({ messages: [reply('a1', 'tool_use')] })),
      running,
      tell(update({ messages: [reply('a2', undefined, { parentId: 'a1' })] }), update(ended('end_turn', 'a2'))),
      finished,
    ],
    'timeline: a queued message gives one alert, at its own end': [
      ...begun,
      send('a2'),
      end,
      pastGrace,
      running,
      tell(update(working('a2')), update(ended('end_turn', 'a2'))),
      finished,
    ],
    'timeline: falling idle with no end to the reply is not a success': [
      ...begun,
      tell(update({ chat: chat('idle') })),
      close(),
      subscribe(),
      pastGrace,
      noResult,
    ],
    'timeline: an approval is announced once across snapshots, and answered here': [
      ...begun,
      tell(update(asking)),
      needsYou('permission'),
      close(),
      subscribe(snapshot({ ...working(), ...asking })),
      quietly('waiting_for_user'),
      perform(actions.answer(CHAT, 'e1')),
      running,
      end,
      finished,
    ],
    'timeline: questions answered elsewhere close by an update or a snapshot': [
      ...begun,
      tell(update({ asks: [wire.ask('e1', 'question', SECRET)] })),
      needsYou('question'),
      tell(update({ asks: [wire.answered('e1')] })),
      running,
      tell(update({ asks: [wire.ask('e2', 'question', SECRET)] })),
      needsYou('question'),
      tell(snapshot(working())),
      running,
    ],
    'timeline: a chat that runs again closes its open ask': [
      ...begun,
      tell(update(asking)),
      needsYou('permission'),
      tell(update({ chat: chat('running', 'a1') })),
      running,
      end,
      finished,
    ],
    'timeline: a status just before its elicitation is the same ask': [
      ...begun,
      tell(update({ chat: asking.chat }), update({ asks: asking.asks })),
      seconds(2),
      needsYou('permission'),
      tell(update({ chat: chat('running', 'a1'), asks: [wire.answered('e1')] })),
      running,
    ],
    'timeline: a waiting status with no elicitation is an ask until it changes': [
      ...begun,
      tell(
        update({ chat: chat('waiting', 'a1', { asksQuestion: true }) }),
        update({ blocks: [blocks.thinking('a1')] }),
      ),
      seconds(2),
      needsYou('question'),
      tell(update({ chat: chat('running', 'a1') })),
      running,
    ],
    'timeline: an ask found on load shows as waiting, and its turn is followed': [
      subscribe(snapshot({ ...working(), ...asking })),
      quietly('waiting_for_user', { reason: 'permission' }),
      tell(update({ ...working(), asks: [wire.answered('e1')] })),
      running,
      end,
      finished,
    ],
    'timeline: a connector asks only if it holds the chat up': [
      ...begun,
      tell(update({ asks: [wire.ask('e1', 'connector', SECRET, false)] })),
      running,
      tell(update({ asks: [wire.ask('e2', 'connector', SECRET)] })),
      needsYou('sign_in'),
    ],
    'timeline: a reply cut by its length asks to continue, across snapshots': [
      ...begun,
      tell(update(ended('max_tokens'))),
      needsYou('continue'),
      { reload: true },
      subscribe(snapshot(ended('max_tokens'))),
      quietly('waiting_for_user'),
    ],
    'timeline: research outlasts its reply and a reload': [
      ...begun,
      tell(research('searching'), update(ended())),
      minutes(20),
      running,
      { reload: true },
      subscribe(snapshot({ ...ended(), blocks: [blocks.research('searching')] })),
      minutes(20),
      running,
      tell(research('completed')),
      finished,
    ],
    'timeline: research can fail': [
      ...begun,
      tell(research('searching'), update(ended()), research('failed')),
      blocked('execution'),
    ],
    'timeline: background work keeps the turn open': [
      ...begun,
      tell(update({ ...ended(), chat: chat('idle', 'a1', { backgroundWork: true }) })),
      minutes(20),
      running,
      tell(update({ chat: chat('idle', 'a1') })),
      seconds(6),
      finished,
    ],
    "timeline: a limit has its reset time, and is not the next turn's": [
      ...begun,
      tell(update({ chat: chat('error', undefined, { errorClass: 'rate_limit', resetsAt: RESETS_AT }) })),
      limited,
      send('a2'),
      tell(update({ chat: chat('error', undefined, { errorClass: 'rate_limit' }) })),
      running,
    ],
    'timeline: a rejected send is blocked, and a rejected rename is not': [
      ...begun,
      tell(wire.rejection(wire.errors.messageLimit(SECRET))),
      running,
      send('a2'),
      tell(wire.limitExceeded(RESETS_AT), wire.rejection(wire.errors.messageLimit(SECRET), 'for-a2')),
      limited,
    ],
    'timeline: a send that is refused by its status is blocked': [subscribe(earlier), send('a1', 401), blocked('auth')],
    'timeline: a refusal is policy, unless the prompt was too long': [
      ...begun,
      tell(update(ended('refusal'))),
      blocked('policy'),
      send('a2'),
      tell(update({ messages: [reply('a2', 'refusal', { errorClass: 'too_large' })] })),
      blocked('execution'),
    ],
    'timeline: errors that are retried raise no alarm unless they last': [
      ...begun,
      tell(update({ chat: chat('error', 'a1', { errorClass: 'provider', retrying: true }) })),
      minutes(1),
      tell(wire.error(wire.errors.overloaded(SECRET))),
      seconds(25),
      tell(words),
      seconds(25),
      running,
      tell(wire.error(wire.errors.overloaded(SECRET))),
      close(),
      subscribe(),
      seconds(31),
      blocked('provider'),
    ],
    'timeline: a failed turn that the site rescues can finish': [
      ...begun,
      tell(update({ chat: chat('error', 'a1', { errorClass: 'provider' }) })),
      blocked('provider'),
      tell(update({ chat: chat('recovering', 'a1') })),
      running,
      end,
      finished,
    ],
    'timeline: Stop is silent, here and elsewhere': [
      ...begun,
      perform(actions.stop(CHAT)),
      tell(update({ chat: chat('running') }), words),
      stopped,
      send('a2'),
      running,
      tell(update(ended('user_canceled', 'a2'))),
      stopped,
    ],
  }),
];
