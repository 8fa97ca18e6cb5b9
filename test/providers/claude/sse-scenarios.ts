import { gzipSync } from 'node:zlib';
import { type Ending, type PlainTurn, SECRET, type Step } from '../../support/scenario';
import {
  answered,
  blocked,
  finished,
  get,
  minutes,
  more,
  needsYou,
  noResult,
  noTurn,
  pastGrace,
  pastStreamingSilence,
  post,
  quietly,
  running,
  seconds,
  stalled,
  stopped,
  storiesOn,
  streamed,
} from '../../support/story';
import * as wire from './sse-wire';
import { CHAT, CHAT_PAGE, limited, NEW_PAGE, RESETS_AT } from './steps';

const { approvalBody, block, blocks, chatPath, completionBody } = wire;
const body = (replyId = 'a1', temporary = false) =>
  completionBody({ prompt: SECRET, promptId: 'h1', replyId, temporary });
const send = (replyId = 'a1', endpoint = '/completion') => post(chatPath(CHAT, endpoint), body(replyId));
const text = [wire.blockStart(blocks.text), wire.textDelta(SECRET), wire.blockStop];
const reply = (events: string[], ending: Ending = 'hold', replyId = 'a1') =>
  streamed(send(replyId), [wire.ping, wire.messageStart(replyId), ...events], ending);
const end = more(wire.ending(), 'close');
const refused = (kind: keyof typeof wire.STATUS_OF) =>
  answered(send(), wire.errorBody(kind, SECRET, RESETS_AT), wire.STATUS_OF[kind]);

function history(stopReason?: string, content?: object[], replyId = 'a1'): Step {
  const turn = { promptId: 'h1', replyId, sentText: SECRET, reply: SECRET, stopReason, blocks: content };
  return answered(get(chatPath(CHAT, '?tree=True')), wire.history(CHAT, 'Trip plan', [turn]));
}

const status = (isPending: boolean, code?: string) =>
  answered(get(chatPath(CHAT, '/completion_status?poll=true')), wire.completionStatus(isPending, code));
const research = (state: string) => answered(get(chatPath(CHAT, '/task/task-1/status')), { status: state });
const launch = [blocks.research('t1'), blocks.result('t1', JSON.stringify({ task_id: 'task-1' }))];
const launched = reply([...launch.map(block), wire.ending()], 'close');
const question = [blocks.question('t1', SECRET), blocks.result('t1', SECRET)];
const approve = (code = 200) => answered(post(chatPath(CHAT, '/tool_approval'), approvalBody('t1', true)), {}, code);

const approvedAfterReload: Step[] = [
  reply([block(blocks.approval('t1'))]),
  needsYou('permission'),
  { reload: true },
  history(undefined, [blocks.approval('t1')]),
  approve(),
];

export const sseTurn: PlainTurn = {
  name: 'classic stream',
  page: CHAT_PAGE,
  opening: [streamed(send(), [wire.ping])],
  events: [wire.messageStart('a1'), ...text, wire.messageDelta('end_turn'), wire.limit(), wire.messageStop],
  unknownEvents: [wire.event('citation_index', { stop_reason: 'end_turn', note: SECRET })],
  replay: [history('end_turn'), status(false)],
};

export const sseScenarios = [
  ...storiesOn(NEW_PAGE, {
    'classic: a new chat is one row from its gzipped send, and takes its title from history': [
      streamed({ ...send(), body: gzipSync(JSON.stringify(body())) }, [wire.ping]),
      quietly('running', { thread: CHAT }),
      { navigate: `/chat/${CHAT}` },
      more([wire.messageStart('a1'), ...text, wire.ending()], 'abort'),
      finished,
      history('end_turn'),
      quietly('completed', { title: 'Trip plan' }),
    ],
    'classic: a temporary chat keeps no title': [
      streamed(
        post(chatPath(CHAT, '/completion'), body('a1', true)),
        [wire.messageStart('a1'), wire.ending()],
        'close',
      ),
      finished,
      history('end_turn'),
      quietly('completed', { title: null }),
    ],
  }),
  ...storiesOn(CHAT_PAGE, {
    'classic: old history and look-alike requests start no turn': [
      history('end_turn'),
      status(false),
      research('completed'),
      ...['/title', '/tool_result', '/composer_notices'].map((rest) => answered(post(chatPath(CHAT, rest), {}), {})),
      noTurn,
    ],
    'classic: approved tools, compaction and an exceeded meter do not interrupt a turn': [
      reply([block(blocks.approvedTool('t1')), block(blocks.result('t1', SECRET)), wire.ending('compaction')]),
      running,
      more([wire.messageStart('a2'), ...text, wire.messageDelta('end_turn'), wire.limit(RESETS_AT), wire.messageStop]),
      finished,
    ],
    'classic: a retry is a new turn': [
      reply([...text, wire.ending()], 'close'),
      finished,
      streamed(send('a2', '/retry_completion2'), [wire.messageStart('a2')]),
      history('end_turn'),
      running,
      end,
      finished,
    ],
    'classic: an approval waits until the site has taken the answer': [
      reply([wire.blockStart(blocks.approval('t1')), wire.event('content_block_delta'), wire.blockStop]),
      needsYou('permission'),
      approve(500),
      quietly('waiting_for_user'),
      approve(),
      running,
      end,
      finished,
    ],
    'classic: an approval given elsewhere closes on its result': [
      reply([block(blocks.approval('t1'))]),
      needsYou('permission'),
      more(block(blocks.result('t1', SECRET))),
      running,
    ],
    'classic: a stream that ends at an approval has not finished once that is given': [
      reply([block(blocks.approval('t1')), wire.ending()], 'close'),
      needsYou('permission'),
      minutes(1),
      approve(),
      running,
      pastGrace,
      noResult,
    ],
    'classic: text after an approval does not finish the turn': [
      reply([block(blocks.approval('t1')), ...text, wire.ending()], 'close'),
      needsYou('permission'),
      approve(),
      running,
    ],
    'classic: an approval given after a reload leaves the turn to the status poll': [
      reply([block(blocks.approval('t1'))]),
      needsYou('permission'),
      { reload: true },
      history(undefined, [blocks.approval('t1')]),
      status(true),
      quietly('waiting_for_user'),
      approve(),
      minutes(1),
      running,
    ],
    'classic: an approval given after a reload finishes by history': [
      ...approvedAfterReload,
      minutes(1),
      running,
      history('end_turn'),
      finished,
    ],
    'classic: an approval given after a reload finishes by its status alone': [
      ...approvedAfterReload,
      status(true),
      minutes(5),
      running,
      status(false),
      finished,
    ],
    'classic: an approval given after a reload finishes by one long poll': [
      ...approvedAfterReload,
      seconds(40),
      status(false),
      finished,
      history('end_turn'),
      quietly('completed'),
    ],
    'classic: an approval given after a reload finishes in a new message': [
      ...approvedAfterReload,
      history('end_turn', undefined, 'a2'),
      finished,
    ],
    'classic: history corrects the status that ended an approved turn': [
      ...approvedAfterReload,
      status(false),
      history('max_tokens'),
      seconds(5),
      needsYou('continue'),
    ],
    'classic: an approved turn that went on to launch research has not finished': [
      ...approvedAfterReload,
      status(false),
      history('end_turn', launch),
      minutes(20),
      running,
      research('completed'),
      finished,
    ],
    'classic: an approval after a reload that nothing follows has no result': [
      ...approvedAfterReload,
      seconds(121),
      noResult,
    ],
    'classic: a turn that ends on a question waits for the next message': [
      reply([...question.map(block), wire.ending()], 'close'),
      needsYou('question'),
      history('end_turn', question),
      quietly('waiting_for_user'),
      reply(text, 'hold', 'a2'),
      running,
    ],
    'classic: a question that the tool rejected is withdrawn': [
      reply([block(blocks.question('t1', SECRET))]),
      needsYou('question'),
      more([block(blocks.result('t1', SECRET, true)), ...text, wire.ending()], 'close'),
      finished,
    ],
    'classic: a question in history shows as waiting, unannounced': [
      history('end_turn', question),
      quietly('waiting_for_user', { reason: 'question' }),
    ],
    'classic: a connector asks for a sign-in': [
      reply([wire.event('mcp_auth_required')]),
      needsYou('sign_in'),
      more(text),
      running,
    ],
    'classic: a reply cut by its length asks to continue': [
      reply([...text, wire.ending('max_tokens')], 'close'),
      needsYou('continue'),
    ],
    'classic: research outlasts the reply that launched it': [
      launched,
      history('end_turn'),
      status(false),
      research('searching'),
      minutes(20),
      running,
      research('completed'),
      finished,
    ],
    'classic: research that ends while its stream is open is not reopened by the end of that': [
      reply(launch.map(block)),
      research('completed'),
      end,
      finished,
      minutes(61),
      quietly('completed'),
    ],
    'classic: research is still running after a reload, and can fail': [
      launched,
      { reload: true },
      history('end_turn', launch),
      research('planning'),
      running,
      research('timed_out'),
      blocked('execution'),
    ],
    'classic: a usage limit has its reset time': [refused('rate_limit'), limited],
    'classic: a reply cut by the quota is blocked': [reply([...text, wire.cutByQuota(RESETS_AT)], 'close'), limited],
    'classic: an error event is a failure inside HTTP 200': [
      reply([wire.event('error', wire.errorBody('rate_limit', SECRET, RESETS_AT)), wire.messageStop], 'close'),
      limited,
    ],
    'classic: only one kind of 403 means signed out': [
      refused('auth'),
      blocked('auth'),
      answered(send('a2'), { type: 'error', error: { type: 'permission_error', message: SECRET } }, 403),
      blocked('provider'),
    ],
    'classic: an error status counts when its body is cut': [
      { http: send(), response: { status: 429, contentType: 'application/json', body: '{"type":' }, ending: 'abort' },
      blocked('rate_limit'),
    ],
    'classic: a refusal is blocked': [reply([wire.ending('refusal')], 'close'), blocked('policy')],
    'classic: an approval, then a question, then an end, alert once each': [
      reply([...text, block(blocks.approval('t0'))]),
      needsYou('permission'),
      answered(post(chatPath(CHAT, '/tool_approval'), approvalBody('t0', true)), {}),
      running,
      more([block(blocks.result('t0', SECRET)), ...question.map(block), wire.ending()], 'close'),
      needsYou('question'),
      reply(text, 'hold', 'a2'),
      running,
      end,
      finished,
    ],
    'classic: the turn after a Stop can meet a limit': [
      reply(text, 'abort'),
      answered(post(chatPath(CHAT, '/stop_response'), {}), {}),
      stopped,
      reply([...text, wire.cutByQuota(RESETS_AT)], 'close', 'a2'),
      limited,
    ],
    'classic: a turn outlives a closed connection and a reload, and finishes once': [
      reply(text, 'close'),
      status(true),
      { reload: true },
      history(),
      status(true),
      running,
      status(false),
      history('end_turn'),
      finished,
      { reload: true },
      history('end_turn'),
      quietly('completed'),
    ],
    "classic: an overload that the page's retry overcomes raises no alarm": [
      refused('provider'),
      seconds(25),
      running,
      streamed(post(chatPath(CHAT, '/completion'), { prompt: SECRET }), [wire.messageStart('a2'), ...text]),
      seconds(25),
      end,
      finished,
    ],
    'classic: an overload that lasts is blocked after 30 s': [
      reply([wire.event('error', wire.errorBody('provider', SECRET))], 'close'),
      seconds(28),
      running,
      seconds(2),
      blocked('provider'),
    ],
    'classic: a network error is blocked after 30 s': [
      reply(text, 'reset'),
      seconds(28),
      running,
      seconds(2),
      blocked('network'),
    ],
    'classic: a duplicate send is not a failure, and history ends the turn': [
      reply(text, 'reset'),
      answered(send(), {}, 409),
      status(true),
      minutes(1),
      running,
      status(false),
      history('end_turn'),
      finished,
    ],
    'classic: a stop reason that we do not know is not a success': [
      reply([...text, wire.ending('something_new')], 'close'),
      pastGrace,
      noResult,
    ],
    'classic: Stop is silent': [
      reply(text, 'abort'),
      answered(post(chatPath(CHAT, '/stop_response'), {}), {}),
      stopped,
    ],
    'classic: a turn is picked up after a reload': [
      reply(text),
      { reload: true },
      history(),
      status(true),
      running,
      status(false),
      history('end_turn'),
      finished,
    ],
    'classic: a status can report a failure': [reply(text, 'close'), status(false, 'overloaded'), blocked('provider')],
    'classic: thinking may be silent for long, and pings do not delay a stall': [
      reply([wire.blockStart(blocks.thinking)]),
      minutes(12),
      running,
      more(text),
      minutes(1),
      more(wire.ping),
      pastStreamingSilence,
      stalled,
    ],
  }),
];
