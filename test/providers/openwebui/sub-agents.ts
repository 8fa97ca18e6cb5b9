import { SECRET, type Step } from '../../support/scenario';
import { finished, minutes, needsYou, quietly, running, seconds } from '../../support/story';
import { active, begun, connect, done, event, hear, history, pastHold, send, text } from './wire';

const CHILD = { chat: 'child-chat', reply: 'c1' };
const fromChild = (type: string, data: object) => event(type, data, { ...CHILD, marks: { internal: true } });
const childText = fromChild('response:completion', { type: 'response.output_text.delta', delta: SECRET });
const childDone = fromChild('chat:completion', { done: true, title: `Sub-agent: ${SECRET}` });

const item = (item: object) => event('response:completion', { type: 'response.output_item.done', item });
const delegates = item({ type: 'function_call', call_id: 'call-1', name: 'delegate_task', status: 'completed' });
const DISPATCH = {
  type: 'function_call_output',
  call_id: 'call-1',
  output: [{ text: JSON.stringify({ status: 'dispatched', subagent_chat_id: CHILD.chat, task: SECRET }) }],
};
const leavesChildWorking: Step[] = [
  ...begun,
  hear(delegates, item(DISPATCH), done, active(false)),
  pastHold,
  quietly('running', { detail: 'background' }),
];
const report = hear(
  event('chat:reload', undefined, { reply: 'a2' }),
  event('chat:active', { active: true }, { reply: 'a2' }),
  event('chat:completion', { content: SECRET }, { reply: 'a2' }),
  event('chat:completion', { done: true }, { reply: 'a2' }),
  event('chat:active', { active: false }, { reply: 'a2' }),
);

export const subAgents: Record<string, Step[]> = {
  "a sub-agent's work is its parent's, and its end is not": [
    ...begun,
    hear(delegates),
    minutes(10),
    hear(childText),
    minutes(10),
    hear(childDone),
    pastHold,
    running,
    hear(text, done),
    pastHold,
    finished,
  ],
  "a sub-agent's ask is its parent's, and its failure is not": [
    ...begun,
    hear(delegates, childText, event('input', { interaction_id: 'i1' }, { ...CHILD, ack: '1' })),
    pastHold,
    needsYou('question'),
    hear(event('request:interaction:done', { interaction_id: 'i1' }, CHILD)),
    hear(fromChild('chat:message:error', { error: { content: SECRET } })),
    running,
  ],
  'a background sub-agent keeps the turn open until the reply to its result': [
    ...leavesChildWorking,
    minutes(30),
    hear(childText, childDone),
    pastHold,
    running,
    report,
    pastHold,
    finished,
  ],
  'a background sub-agent whose result starts no reply': [
    ...leavesChildWorking,
    hear(childDone),
    seconds(32),
    finished,
  ],
  'a later prompt also waits for a background sub-agent': [
    ...leavesChildWorking,
    send({ id: 'a3' }),
    hear(event('chat:completion', { done: true }, { reply: 'a3' })),
    pastHold,
    running,
    hear(childDone),
    report,
    pastHold,
    finished,
  ],
  'a reload while a background sub-agent works does not finish the turn': [
    ...leavesChildWorking,
    { reload: true },
    connect,
    history({ done: true, output: [DISPATCH] }),
    hear(childText),
    seconds(30),
    running,
    hear(childDone),
    report,
    pastHold,
    finished,
  ],
  'a sub-agent that history alone knows of holds no later turn open': [
    history({ done: true, output: [DISPATCH] }),
    connect,
    send({ id: 'a3' }),
    hear(event('chat:completion', { done: true }, { reply: 'a3' })),
    pastHold,
    finished,
  ],
};
