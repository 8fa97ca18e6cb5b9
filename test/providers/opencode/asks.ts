import type { Scenario, Step } from '../../support/scenario';
import { finished, needsYou, quietly, running, stopped } from '../../support/story';
import { dock, row } from './markup';
import { connect, events, get, ROOT, session, snapshot, story } from './wire';

const one = session();
const child = session('ses_child');
const grandchild = session('ses_grandchild');

const inTool = () => connect(one.created() + one.start() + one.tool('running'));
const NEEDS_PERMISSION: Step[] = [{ wait: 3000 }, needsYou('permission', { askingTool: 'bash' })];

export const asks: Scenario[] = [
  story(
    'a permission outlasts other work, until it is allowed',
    inTool(),
    events(one.asked('permission', 'per_1'), one.tool('running')),
    ...NEEDS_PERMISSION,
    events(one.replied('per_1')),
    running,
    events(one.tool('completed'), one.settled({ finish: 'tool-calls' }), one.reply(2), one.finish(2)),
    finished,
  ),
  story(
    'a denied permission ends the turn unfinished',
    inTool(),
    events(one.asked('permission', 'per_1')),
    ...NEEDS_PERMISSION,
    events(one.replied('per_1', 'reject'), one.tool('error'), one.settled({ finish: 'tool-calls' }), one.idle()),
    stopped,
  ),
  story(
    'a denied call that has the finish reason of an answer',
    inTool(),
    events(one.asked('permission', 'per_1'), one.replied('per_1', 'reject'), one.tool('error'), one.finish()),
    stopped,
  ),
  story(
    'a denial that the model goes on from',
    inTool(),
    events(one.asked('permission', 'per_1'), one.replied('per_1', 'reject'), one.settled({ finish: 'tool-calls' })),
    events(one.reply(2), one.finish(2)),
    finished,
  ),
  story(
    'a reload lists and draws the ask of a run that was stopped',
    inTool(),
    events(one.asked('permission', 'per_1')),
    ...NEEDS_PERMISSION,
    events(one.fail('MessageAbortedError')),
    { reload: true },
    snapshot('/permission', [one.ask('per_1')]),
    { dom: row('TurnDivider') + dock('permission') },
    { wait: 5000 },
    stopped,
  ),
  story(
    'auto-accept',
    inTool(),
    events(one.asked('permission', 'per_1')),
    { wait: 1000 },
    events(one.replied('per_1')),
    { wait: 3000 },
    running,
  ),
  story(
    'a question, dismissed',
    inTool(),
    events(one.asked('question', 'que_1')),
    needsYou('question'),
    events(one.of('question.rejected', { requestID: 'que_1' }), one.settled({ finish: 'tool-calls' }), one.idle()),
    stopped,
  ),
  story(
    "a sub-agent's asks are its root's, and its ends and failures are not",
    inTool(),
    events(child.created({ parentID: ROOT }), child.start()),
    events(grandchild.created({ parentID: 'ses_child' }), grandchild.start(), grandchild.asked('permission', 'per_1')),
    ...NEEDS_PERMISSION,
    events(grandchild.replied('per_1'), grandchild.fail('APIError'), child.finish()),
    running,
    events(one.tool('completed'), one.reply(2), one.finish(2)),
    finished,
  ),
  story(
    "a sub-agent's work keeps its root from stalling",
    inTool(),
    events(child.created({ parentID: ROOT }), child.start()),
    { wait: 600_000 },
    events(child.delta()),
    { wait: 600_000 },
    running,
  ),
  story(
    'after a reload, a sub-agent sends events before its parent is known',
    inTool(),
    { reload: true },
    connect(child.delta()),
    get('/session/status', { [ROOT]: { type: 'busy' }, ses_child: { type: 'busy' } }),
    snapshot('/permission', [child.ask('per_1')]),
    get('/session/ses_child', child.info({ parentID: ROOT })),
    ...NEEDS_PERMISSION,
    events(child.replied('per_1'), child.finish()),
    running,
    events(one.reply(2), one.finish(2)),
    finished,
  ),
  story(
    'a session that has no record counts as a root',
    connect(child.asked('question', 'que_1')),
    { wait: 4000 },
    needsYou('question', { thread: 'ses_child' }),
  ),
  story(
    'an ask is closed by both lists of its own folder, and by nothing less',
    inTool(),
    events(one.asked('permission', 'per_1')),
    ...NEEDS_PERMISSION,
    { reload: true },
    connect(),
    get(`/session/${ROOT}`, one.info()),
    snapshot('/session/status', { [ROOT]: { type: 'busy' } }),
    snapshot('/question', []),
    snapshot('/permission', [one.ask('per_1')]),
    snapshot('/question', [], '/elsewhere'),
    snapshot('/permission', [], '/elsewhere'),
    snapshot('/question', []),
    quietly('waiting_for_user'),
    snapshot('/permission', []),
    running,
  ),
];
