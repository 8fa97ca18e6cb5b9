import { needsTmux, testWith } from './support/fixtures';
import { claudeCode } from './support/programs/claude-code';
import * as story from './support/stories';

const test = testWith(claudeCode);
needsTmux();

test('each way that a turn can go', async ({ desk, inbox }) => {
  const scene = { desk, inbox, session: await desk.open().ready() };
  const first = await story.plainTurn(scene);
  await story.approval(scene);
  await story.refusal(scene);
  await story.question(scene);
  await story.interruption(scene);
  await story.failures(scene);

  await test.step('a sub-agent ends in a turn of its own, which is the true end', async () => {
    const last = await desk.model.called(await story.backgroundSubAgent(scene));
    await inbox.running();
    last.finish();
    await inbox.finished();
  });

  await story.compaction(scene);
  await story.clearAndResume(scene, first);
  await story.expectNoText(scene);
});

test('Esc before any output, a queued prompt, quitting in mid-turn, and -p', async ({ desk, inbox }) => {
  const session = await desk.open().ready();
  const running = await session.prompt();
  const queued = desk.model.newJob();
  await session.pane.type(`do ${queued}`);
  await session.pane.pressUntil('Enter', () => /queued/.test(session.pane.screen()));
  running.finish();
  const last = await desk.model.called(queued);
  await inbox.running();
  last.finish();
  await inbox.finished();

  const silent = await session.prompt();
  await inbox.running();
  await session.interrupt(silent);
  await inbox.stopped();

  session.pane.press('C-u');
  await story.quitInMidTurn({ desk, inbox, session });

  const job = desk.model.newJob();
  desk.open(['-p', `do ${job}`]);
  const call = await desk.model.called(job);
  await inbox.running();
  call.finish();
  await inbox.finished();
});

test('two sessions, their panes, and a crash', ({ desk, inbox }) => story.crashOfOneOfTwo(desk, inbox));
