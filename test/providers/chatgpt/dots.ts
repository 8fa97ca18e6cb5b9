import { SECRET, type Step } from '../../support/scenario';
import {
  blocked,
  finished,
  finishedWith,
  minutes,
  needsYou,
  noResult,
  quietly,
  running,
  seconds,
  stillFinished,
  storiesOn,
} from '../../support/story';
import { get, HOME, hear, json, post } from './steps';

const ROOM = 'room-1';
const MESSAGES = `messaging/rooms/${ROOM}/messages`;
const DOT = 'calpico-member-1';
const USER = 'user-1';

const event = (type: string, payload: object): Step =>
  hear({
    type: 'message',
    topic_id: 'calpico-chatgpt-messaging',
    payload: { type, payload: { room_id: ROOM, ...payload } },
  });
const message = (id: string, account_user_id: string, content: object = { text: SECRET }) => ({
  id,
  role: 'user',
  account_user_id,
  content,
});
const added = (...args: Parameters<typeof message>) => event('calpico-message-add', { message: message(...args) });
const typing = (account_user_id: string, isTyping?: boolean) =>
  event('calpico-is-responding-heartbeat', { source: { account_user_id }, typing: isTyping });
const send = (status = 200) => post(MESSAGES, { content: { text: SECRET }, request_id: 'r1' }, json({}, status));
const elicitation = (runtime_status: string) =>
  get(`${MESSAGES}/m2/elicitation`, { runtime_status, can_respond: true });

const dotTurn = [
  get('tbo', { items: [{ id: 'dot-1', messaging_room_id: ROOM }] }),
  typing(DOT),
  added('m2', DOT),
  finished,
];

export const dots = storiesOn(`${HOME}dots/dot-1`, {
  'Dot: a message runs until the Dot’s next one, and a burst is one alert': [
    send(),
    added('m1', USER),
    typing(DOT),
    typing(DOT, false),
    minutes(5),
    running,
    added('m2', DOT),
    typing(DOT),
    added('m3', DOT),
    finishedWith({ thread: ROOM }),
    added('m4', DOT),
    minutes(20),
    stillFinished,
  ],
  'Dot: its typing starts a turn, and a much later message is announced too': [
    ...dotTurn,
    minutes(10),
    added('m3', DOT),
    finished,
  ],
  'Dot: typing again after a reply is a new turn': [
    ...dotTurn,
    seconds(5),
    typing(DOT),
    running,
    added('m3', DOT),
    finished,
  ],
  'Dot: typing that leads to nothing is not a reply': [typing(DOT), running, seconds(26), noResult],
  'Dot: the user’s typing, history and a message with no turn before it make no row': [
    typing(USER),
    get(MESSAGES, { items: [message('m1', USER), message('m2', DOT)] }),
    added('m3', DOT),
    quietly(null),
  ],
  'Dot: a reply is heard after a reload': [send(), { reload: true }, added('m2', DOT), finished],
  'Dot: history has a reply that the socket missed': [
    send(),
    get(MESSAGES, { items: [message('m0', DOT), message('m1', USER)] }),
    get(`${MESSAGES}?before=m1`, { items: [message('m0', DOT)] }),
    running,
    get(`${MESSAGES}?limit=20`, { items: [message('m1', USER), message('m2', DOT)] }),
    finished,
  ],
  'Dot: a refused message and an error are blocked': [
    send(429),
    blocked('rate_limit'),
    send(),
    added('m2', DOT, { type: 'message_error' }),
    blocked('provider'),
  ],
  'Dot: an approval waits until it is answered': [
    send(),
    added('m2', DOT),
    elicitation('pending'),
    needsYou('permission'),
    post(`${MESSAGES}/m2/elicitation`, {}, json({})),
    running,
    added('m3', DOT),
    finished,
  ],
});
