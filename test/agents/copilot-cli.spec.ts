import { needsTmux, testWith } from './support/fixtures';
import { copilotCli } from './support/programs/copilot-cli';
import * as story from './support/stories';

const test = testWith(copilotCli);
needsTmux();

function backgroundTask(prompt: string) {
  const { name, input } = copilotCli.tools.subAgent(prompt);
  return { name, input: { ...input, mode: 'background' } };
}

test('each way that a turn can go', async ({ desk, inbox }) => {
  const scene = { desk, inbox, session: await desk.open().ready() };
  const first = await story.plainTurn(scene);
  await story.approval(scene);
  await story.refusal(scene);
  await story.question(scene);
  await story.interruption(scene);
  await story.failures(scene);
  await story.awaitedSubAgent(scene);

  await test.step('a sub-agent in the background sets its parent going again', async () => {
    const last = await desk.model.called(await story.backgroundSubAgent(scene, backgroundTask));
    await inbox.running();
    last.finish();
    await inbox.finished();
  });

  await test.step("a sub-agent that outlives its parent's failure still asks", async () => {
    const { model } = desk;
    const [parent, child] = [model.newJob(), model.newJob()];
    const command = desk.slowCommand();
    command.release();
    (await scene.session.prompt(parent)).useTool(backgroundTask(`do ${child}`));
    model.refuse(parent, 401);
    await inbox.shows({ state: 'blocked' }, 'Blocked');
    (await model.called(child)).useTool(command.tool);
    await inbox.needsYou('permission');
    await scene.session.answer('Enter');
    await inbox.running();
    (await model.called(child)).finish();
    await inbox.shows({ state: 'blocked' }, 'Blocked');
  });

  await story.compaction(scene);
  const session = await story.clearAndResume(scene, first);
  await story.expectNoText(scene);
  await story.quitInMidTurn({ ...scene, session }, 'closePane');
});

test('two sessions, their panes, and a crash', ({ desk, inbox }) => story.crashOfOneOfTwo(desk, inbox));
