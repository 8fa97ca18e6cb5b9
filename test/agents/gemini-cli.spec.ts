import { needsTmux, testWith } from './support/fixtures';
import { geminiCli } from './support/programs/gemini-cli';
import * as story from './support/stories';

const test = testWith(geminiCli);
needsTmux();

test('each way that a turn can go', async ({ desk, inbox }) => {
  const scene = { desk, inbox, session: await desk.open().ready() };
  const first = await story.plainTurn(scene);
  await story.approval(scene);
  await story.refusal(scene);
  await story.question(scene);
  await story.interruption(scene);
  await story.failures(scene);
  await story.awaitedSubAgent(scene);
  await story.compaction(scene);
  await story.clearAndResume(scene, first);
  await story.expectNoText(scene);
});

test('an approval outside tmux', async ({ desk, inbox }) => {
  await story.approval({ desk, inbox, session: await desk.open([], { outsideTmux: true }).ready() });
});

test('two sessions, their panes, and a crash', ({ desk, inbox }) => story.crashOfOneOfTwo(desk, inbox));
