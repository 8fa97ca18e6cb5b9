import { processTable } from '../../companion/watch/process-table';
import { needsTmux, testWith } from './support/fixtures';
import { codex } from './support/programs/codex';
import * as story from './support/stories';

const test = testWith(codex);
needsTmux();

test('each way that a turn can go', async ({ desk, inbox }) => {
  const scene = { desk, inbox, session: await desk.open().ready() };
  const first = await story.plainTurn(scene);
  await story.approval(scene);
  await story.refusal(scene);
  await story.interruption(scene);
  await story.failures(scene);
  await story.backgroundSubAgent(scene);
  await inbox.finished();
  await story.compaction(scene);
  await scene.session.pane.pressUntil('BTab', () => /Plan mode/.test(scene.session.pane.screen()));
  await story.question(scene);
  await story.clearAndResume(scene, first);
  await story.expectNoText(scene);
});

test('two sessions, their panes, and a crash of the daemon', async ({ desk, inbox }) => {
  const [first, second] = await story.twoSessions(desk, inbox);
  const daemon = desk.processes().find((pid) => processTable.describe(pid)?.args.includes('--managed-daemon'));
  process.kill(daemon, 'SIGKILL');
  await inbox.turnwatch.expectRow({ threadId: first.row.threadId, reason: 'process_exit' });
  await inbox.turnwatch.expectRow({ threadId: second.row.threadId, reason: 'process_exit' });
});

test('with no daemon', async ({ desk, inbox }) => {
  for (const outsideTmux of [false, true]) {
    await test.step(outsideTmux ? 'in any terminal' : 'in tmux', async () => {
      const session = await desk.open(['--no-daemon'], { outsideTmux }).ready();
      await story.plainTurn({ desk, inbox, session });
      await story.approval({ desk, inbox, session });
      await session.prompt();
      const { threadId } = await inbox.running();
      await session.kill();
      await inbox.lostTrack({ threadId });
    });
  }

  await test.step('exec', async () => {
    const job = desk.model.newJob();
    desk.open(['exec', '--skip-git-repo-check', `do ${job}`]);
    const call = await desk.model.called(job);
    await inbox.running();
    call.finish();
    await inbox.finished();
  });
});
