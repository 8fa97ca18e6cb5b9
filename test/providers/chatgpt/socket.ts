import { appendText, ENCODING, endMessage, type TurnWire } from '../../standins/chatgpt/wire';
import { SECRET } from '../../support/scenario';
import {
  blocked,
  finished,
  needsYou,
  noResult,
  pastGrace,
  quietly,
  running,
  seconds,
  stalled,
  stopped,
} from '../../support/story';
import {
  asyncStatus,
  ending,
  HOME,
  hear,
  NEW_CHAT,
  PROVISIONAL,
  reply,
  say,
  send,
  socket,
  socketDrops,
  story,
  writing,
} from './steps';

export const handedOff = (turn: TurnWire, more?: object) => [
  send(turn, turn.handOff(), 'close', more),
  say(turn.command('subscribe')),
];

export const handOffs = [
  story('a handed-off turn ends on its topic, once', (turn) => {
    const first = turn.item(1, ENCODING + writing(turn));
    return [
      ...handedOff(turn),
      hear(turn.subscribed([first])),
      running,
      hear(first, turn.item(2, ending(turn)), turn.onTopic('done'), turn.turnComplete()),
      say(turn.command('unsubscribe')),
      finished,
    ];
  }),
  story('heartbeats do not delay the stall of a handed-off turn', (turn) => [
    ...handedOff(turn),
    { wait: 14 * 60_000 },
    hear(turn.onTopic('heartbeat')),
    running,
    { wait: 2 * 60_000 },
    stalled,
  ]),
  story('a topic goes on over a new socket', (turn) => {
    const other = 'wss://ws.chatgpt.com/p7/ws/user/user-1';
    return [
      ...handedOff(turn),
      hear(turn.item(1, writing(turn))),
      socketDrops,
      socket('out', [[turn.command('subscribe')]], other),
      pastGrace,
      running,
      socket('in', [[turn.subscribed([turn.item(2, ending(turn))])]], other),
      finished,
    ];
  }),
  story('a topic that is done without an answer has no result', (turn) => [
    ...handedOff(turn),
    hear(turn.item(1, writing(turn)), turn.onTopic('done')),
    pastGrace,
    noResult,
  ]),
  story('turn-complete does not finish a stream that ended with no answer', (turn) => [
    send(turn, turn.add(...turn.toolStep('search', SECRET)) + turn.closing()),
    hear(turn.turnComplete('turn-1-search-result')),
    pastGrace,
    noResult,
  ]),
  story('an error on the topic blocks', (turn) => [
    ...handedOff(turn),
    hear(turn.item(1, turn.error('server_error', SECRET)), turn.onTopic('done'), turn.turnComplete()),
    blocked('provider'),
  ]),
  story('an interrupted answer is a Stop, whatever follows it', (turn) => [
    ...handedOff(turn),
    hear(turn.item(1, writing(turn) + endMessage({ type: 'interrupted', reason: 'client_stopped' }) + turn.closing())),
    hear(turn.onTopic('done'), turn.turnComplete()),
    stopped,
  ]),
  story(
    'leaving the topic on a provisional address is a Stop',
    (turn) => [...handedOff(turn, NEW_CHAT), { navigate: PROVISIONAL }, say(turn.command('unsubscribe')), stopped],
    HOME,
  ),
  story('turn-complete ends a turn whose topic nobody reads', (turn) => [
    send(turn, turn.handOff()),
    hear(turn.turnComplete()),
    finished,
  ]),
  story('turn-complete does not overtake an ask on the topic', (turn) => [
    ...handedOff(turn),
    hear(turn.turnComplete(turn.confirmation().id)),
    running,
    hear(turn.item(1, turn.add(turn.confirmation()) + turn.closing())),
    needsYou('permission'),
  ]),
  story('a late turn-complete of the previous turn ends nothing', (turn, next) => [
    send(turn, reply(turn)),
    finished,
    send(next, next.handOff()),
    hear(turn.turnComplete()),
    running,
  ]),
  story('turn-complete for a turn never seen makes no row', (turn) => [hear(turn.turnComplete()), quietly(null)]),
  story('a topic joined in the middle of the answer after a reload still ends it', (turn) => [
    ...handedOff(turn),
    { reload: true },
    say(turn.command('subscribe')),
    hear(turn.item(7, appendText(SECRET)), turn.item(8, ending(turn))),
    finished,
  ]),
  story('a page that never saw a handed-off turn hears its end', (turn) => [
    ...handedOff(turn),
    { reload: true },
    hear(turn.turnComplete()),
    finished,
  ]),
  ...[false, true].map((reloads) =>
    story(
      `an ask just after turn-complete is not announced as finished${reloads ? ', after a reload' : ''}`,
      (turn) => [
        send(turn, turn.handOff()),
        ...(reloads ? [{ reload: true } as const] : []),
        hear(turn.turnComplete(turn.confirmation().id)),
        seconds(1),
        hear(turn.update('add-messages', { messages: [turn.confirmation()] })),
        needsYou('permission'),
        pastGrace,
        quietly('waiting_for_user'),
      ],
    ),
  ),
  story('a job that begins just after turn-complete has not finished, in a page that never saw it', (turn) => [
    ...handedOff(turn),
    { reload: true },
    hear(turn.turnComplete()),
    asyncStatus(turn, 7),
    pastGrace,
    quietly('unknown', { reason: 'detached' }),
  ]),
  story('a handed-off turn that became a job ends with the job, in a page that never saw it', (turn) => [
    ...handedOff(turn),
    { reload: true },
    asyncStatus(turn, 7),
    hear(turn.turnComplete()),
    pastGrace,
    quietly('unknown', { reason: 'detached' }),
    asyncStatus(turn, 4),
    finished,
  ]),
];
