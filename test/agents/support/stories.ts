/** What every agent is put through. Each story leaves the session idle. */
import { expect } from '@playwright/test';
import type { Row } from '../../../lib/messages/views';
import { agentById } from '../../../lib/providers/agents';
import { SECRET } from '../../support/scenario';
import { type Desk, PROJECT } from './desk';
import type { Inbox } from './fixtures';
import type { AgentSession } from './session';

export interface Scene {
  desk: Desk;
  inbox: Inbox;
  session: AgentSession;
}

const QUESTION_DIALOG = /Tea or coffee[\s\S]*(A cup|Other \()/;

export async function plainTurn({ desk, inbox, session }: Scene): Promise<Row> {
  const call = await session.prompt();
  const { threadId } = await inbox.running({ provider: desk.program.provider, project: PROJECT, url: null });
  call.finish();
  return inbox.finished({ threadId, confidence: 'explicit' });
}

/** It is Running again while the approved command still runs. */
export async function approval({ desk, inbox, session }: Scene): Promise<void> {
  const job = desk.model.newJob();
  const command = desk.slowCommand();
  (await session.prompt(job)).useTool(command.tool);
  await inbox.needsYou('permission', { askingTool: command.tool.name });
  await session.answer('Enter');
  await inbox.running();
  command.release();
  (await desk.model.called(job)).finish();
  await inbox.finished();
}

export async function refusal({ desk, inbox, session }: Scene): Promise<void> {
  (await session.prompt()).useTool(desk.slowCommand().tool);
  await inbox.needsYou('permission');
  await session.answer('Escape');
  await inbox.stopped();
}

export async function question({ desk, inbox, session }: Scene): Promise<void> {
  const job = desk.model.newJob();
  (await session.prompt(job)).useTool(desk.program.tools.question);
  await inbox.needsYou('question');
  await session.pane.expectScreen(QUESTION_DIALOG);
  await session.pane.pressUntil('Enter', () => desk.model.wasCalled(job));
  await inbox.running();
  (await desk.model.called(job)).finish();
  await inbox.finished();
}

export async function interruption({ inbox, session }: Scene): Promise<void> {
  const call = await session.prompt();
  call.say('Half an answer\n\n');
  await inbox.running();
  await session.pane.expectScreen(/Half an answer/);
  await session.interrupt(call);
  await inbox.stopped();
}

export async function failures({ desk, inbox, session }: Scene): Promise<void> {
  for (const [status, reason] of Object.entries(desk.program.failures)) {
    const job = desk.model.newJob();
    desk.model.refuse(job, Number(status));
    await session.send(job);
    await inbox.shows({ state: 'blocked', reason }, 'Blocked');
  }
}

/** The parent waits in its call for the sub-agent, whose ask is the parent's and whose end is not. */
export async function awaitedSubAgent({ desk, inbox, session }: Scene): Promise<void> {
  const { model, program } = desk;
  const [parent, child] = [model.newJob(), model.newJob()];
  const command = desk.slowCommand();
  command.release();
  (await session.prompt(parent)).useTool(program.tools.subAgent(`do ${child}`));
  (await model.called(child)).useTool(command.tool);
  await inbox.needsYou('permission');
  await session.answer('Enter');
  const last = await model.called(child);
  if (program.tools.subAgentResult) last.useTool(program.tools.subAgentResult);
  else last.finish();
  const reply = await model.called(parent);
  await inbox.running();
  reply.finish();
  await inbox.finished();
  expect(await inbox.turnwatch.rows()).toHaveLength(1);
}

/** The parent's own reply ends first. Returns the parent's job once the sub-agent has given its last reply. */
export async function backgroundSubAgent({ desk, inbox, session }: Scene, tool = desk.program.tools.subAgent) {
  const { model } = desk;
  const [parent, child] = [model.newJob(), model.newJob()];
  const command = desk.slowCommand();
  command.release();
  (await session.prompt(parent)).useTool(tool(`do ${child}`));
  (await model.called(parent)).finish();
  await inbox.running({ detail: 'background' });
  (await model.called(child)).useTool(command.tool);
  await inbox.needsYou('permission');
  await session.answer('Enter');
  await inbox.running();
  (await model.called(child)).finish();
  return parent;
}

export async function compaction({ desk, session }: Scene): Promise<void> {
  const { commands, screens } = desk.program;
  await session.command(commands.compact, () => screens.compacted.test(session.pane.screen()));
}

/** `/clear` begins a new session. Quitting and resuming it keeps its row. Only the turns are announced. */
export async function clearAndResume(scene: Scene, before: Row): Promise<AgentSession> {
  await scene.session.clear();
  const { threadId } = await plainTurn(scene);
  expect(threadId).not.toBe(before.threadId);
  await scene.session.quit();
  const [, ...args] = agentById(scene.desk.program.provider).resume(threadId);
  const session = await scene.desk.open(args).ready();
  await session.pane.expectScreen(/Done with/);
  expect(await plainTurn({ ...scene, session })).toMatchObject({ threadId });
  return session;
}

export async function quitInMidTurn({ inbox, session }: Scene, how: 'quit' | 'closePane' = 'quit'): Promise<void> {
  await session.prompt();
  const row = await inbox.running();
  await session[how]();
  await inbox.quit(row);
}

export async function expectNoText({ desk, inbox }: Scene): Promise<void> {
  expect(JSON.stringify(await inbox.turnwatch.snapshot())).not.toContain(SECRET);
  expect(desk.eventFiles()).not.toContain(SECRET);
}

/** Two sessions in one folder are two rows, and each row's click lands on its own pane. Both are left running. */
export async function twoSessions(desk: Desk, inbox: Inbox): Promise<{ session: AgentSession; row: Row }[]> {
  const opened: { session: AgentSession; row: Row }[] = [];
  while (opened.length < 2) {
    const session = await desk.open().ready();
    await session.prompt();
    opened.push({ session, row: await inbox.newRow(...opened.map(({ row }) => row)) });
  }
  await desk.tmux.attach();
  for (const { session, row } of opened) {
    await expect(async () => {
      await inbox.turnwatch.request({ type: 'thread.open', key: row.key });
      expect(desk.tmux.paneInFront()).toBe(session.pane.id);
    }).toPass({ timeout: 30_000 });
  }
  desk.tmux.run('select-window', '-t', 'agents:0');
  return opened;
}

export async function crashOfOneOfTwo(desk: Desk, inbox: Inbox): Promise<void> {
  const [first, second] = await twoSessions(desk, inbox);
  await first.session.kill();
  await inbox.lostTrack({ threadId: first.row.threadId });
  await inbox.running({ threadId: second.row.threadId });
}
