import { appendText, delta, endMessage, type TurnWire } from '../../standins/chatgpt/wire';
import { SECRET } from '../../support/scenario';
import { finished, more, needsYou, pastGrace, quietly, running, stopped } from '../../support/story';
import { ending, hear, history, reply, send, story, writing } from './steps';

const asks = (turn: TurnWire, message = turn.confirmation()) => send(turn, turn.add(message) + turn.closing());

function answerTo(turn: TurnWire, type: string) {
  const metadata = { jit_plugin_data: { from_client: { type, target_message_id: turn.confirmation().id } } };
  return { messages: [{ id: 'the-answer', author: { role: 'tool' }, metadata }] };
}

export const asking = [
  story('a confirmation waits, and its answer runs on', (turn, next) => [
    asks(turn),
    hear(turn.turnComplete(turn.confirmation().id)),
    needsYou('permission'),
    send(next, writing(next), 'hold', answerTo(turn, 'allow')),
    running,
    more(ending(next), 'close'),
    finished,
  ]),
  story('a denial with no reply counts as a Stop', (turn, next) => [
    asks(turn),
    needsYou('permission'),
    send(next, next.add(next.confirmation('denied_by_user')) + next.closing(), 'close', answerTo(turn, 'deny')),
    stopped,
  ]),
  story('a preview raises no ask', (turn) => [
    send(turn, turn.add(turn.confirmation('preview')) + reply(turn)),
    finished,
  ]),
  story('an app that wants a sign-in waits', (turn, next) => [
    asks(turn, turn.confirmation('oauth_required')),
    needsYou('sign_in'),
    asks(
      next,
      next.card('ask', { elicitation_metadata: { plugin_data: { from_server: { type: 'plugin_auth_required' } } } }),
    ),
    needsYou('sign_in'),
  ]),
  story('an agent’s question waits even while its stream stays open', (turn) => [
    send(turn, turn.add(turn.question()), 'hold'),
    needsYou('question'),
    more(delta({ p: '/message/metadata/codex_request_user_input/status', o: 'replace', v: 'answered' })),
    running,
  ]),
  story('a question that does not block lets the turn finish', (turn) => [
    send(turn, turn.add(turn.question(false)) + reply(turn)),
    finished,
  ]),
  story('a form in the answer is a question, wherever the deltas split it', (turn) => [
    send(
      turn,
      writing(turn) + appendText('\ue200genui\ue202{"ask_us') + delta({ v: 'er_input":{}}\ue201' }) + ending(turn),
    ),
    needsYou('question'),
  ]),
  story('prose about forms is not a question', (turn) => [
    send(turn, writing(turn) + appendText('Shall I call ask_user_input?') + ending(turn)),
    finished,
  ]),
  story('an answer that ran out of tokens waits to be continued', (turn) => [
    send(turn, writing(turn) + endMessage({ type: 'max_tokens' }) + turn.closing()),
    needsYou('continue'),
  ]),
  story('an ask arrives in a conversation update, and work elsewhere answers it', (turn) => [
    send(turn, turn.event('conversation_async_status', { async_status: 5 }) + turn.closing()),
    hear(turn.update('add-messages', { messages: [turn.confirmation()] })),
    needsYou('permission'),
    hear(turn.update('add-messages', { messages: turn.toolStep('search', SECRET) })),
    running,
  ]),
  story('an ask outlives a reload, and history that lags does not close it', (turn) => [
    asks(turn),
    needsYou('permission'),
    { reload: true },
    history([turn.prompt(SECRET)]),
    history([turn.prompt(SECRET), turn.confirmation()]),
    quietly('waiting_for_user'),
  ]),
  story('history shows that an ask was answered on another device', (turn, next) => [
    asks(turn),
    needsYou('permission'),
    history([turn.prompt(SECRET), turn.confirmation(), next.draft()], 3),
    running,
  ]),
  story('the end of a later turn shows that an ask was answered on another device', (turn, next) => [
    asks(turn),
    needsYou('permission'),
    pastGrace,
    hear(next.turnComplete()),
    finished,
  ]),
];
