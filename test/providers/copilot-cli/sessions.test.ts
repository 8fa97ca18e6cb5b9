import { expect, it } from 'vitest';
import { readCopilotSessions } from '../../../lib/providers/copilot-cli/sessions';
import { CWD, PID, Rig, timestamp } from '../../companion/watch/rig';
import { SECRET } from '../../support/scenario';

const FOLDER = 'session-state/session-a';
const LOCK = `${FOLDER}/inuse.${PID}.lock`;

class Copilot extends Rig {
  #prompts = 0;

  constructor() {
    super(() => readCopilotSessions, 'session-a');
    this.connect().write(LOCK, String(PID));
    this.write(`${FOLDER}/workspace.yaml`, `cwd: ${CWD}\nname: 'Fix: the cart''s total'\n`);
    this.prompt();
  }

  event(type: string, data: object = {}, agentId?: string) {
    const common = { interactionId: agentId ?? `turn-${this.#prompts}`, content: SECRET };
    this.append(`${FOLDER}/events.jsonl`, { type, data: { ...common, ...data }, agentId, timestamp: timestamp() });
  }

  prompt(delivery = 'idle') {
    this.#prompts += 1;
    this.event('user.message', { delivery });
    this.event('assistant.turn_start');
  }

  reply(agentId?: string) {
    this.event('assistant.message', { toolRequests: [] }, agentId);
    this.event('assistant.turn_end', {}, agentId);
  }

  finish() {
    this.reply();
    this.pass(300);
  }

  callTool(toolName = 'bash', agentId?: string) {
    this.event('assistant.message', { toolRequests: [{ toolCallId: 'call-1' }] }, agentId);
    this.event('tool.execution_start', { toolCallId: 'call-1', toolName }, agentId);
  }

  ask(agentId?: string) {
    this.callTool('bash', agentId);
    this.event('permission.requested', { requestId: 'ask-1', permissionRequest: { toolCallId: 'call-1' } }, agentId);
  }

  answer(kind: string, agentId?: string) {
    this.event('permission.completed', { requestId: 'ask-1', result: { kind } }, agentId);
  }
}

it('follows a turn of several model calls', () => {
  const copilot = new Copilot();
  copilot.running({ turnId: 'turn-1', title: "Fix: the cart's total", project: 'shop' });
  copilot.ask();
  copilot.needsYou('permission', { askingTool: 'bash' });
  copilot.answer('approved');
  copilot.running({ detail: 'using_tools' });
  copilot.event('tool.execution_complete', { toolCallId: 'call-1' });
  copilot.event('assistant.turn_end');
  copilot.pass(5000);
  copilot.running();
  copilot.event('assistant.turn_start');
  copilot.finish();
  copilot.finished();
});

it('waits for the answer to a question', () => {
  const copilot = new Copilot();
  copilot.callTool('ask_user');
  copilot.needsYou('question');
  copilot.event('human_response.recorded', { toolCallId: 'call-1' });
  copilot.running();
});

it('is stopped by Esc at an ask', () => {
  const copilot = new Copilot();
  copilot.ask();
  copilot.needsYou('permission');
  copilot.answer('cancelled');
  copilot.event('assistant.turn_end');
  copilot.event('abort');
  copilot.stopped();
});

it.each([
  [{ errorType: 'authentication', statusCode: 401 }, 'model_key'],
  [{ errorType: 'rate_limit', statusCode: 429 }, 'rate_limit'],
  [{ errorType: 'a word of the future', statusCode: 500 }, 'provider'],
])('is blocked by %j', (error, reason) => {
  const copilot = new Copilot();
  copilot.event('assistant.turn_end');
  copilot.event('session.error', error);
  copilot.blocked(reason);
});

it('finishes once after a prompt that steers and one that was queued', () => {
  const copilot = new Copilot();
  copilot.prompt('steering');
  copilot.running({ turnId: 'turn-1' });
  copilot.reply();
  copilot.prompt('queued');
  copilot.finish();
  copilot.finished({ turnId: 'turn-3' });
});

it("takes a sub-agent's ask for its own, and not its end or failure", () => {
  const copilot = new Copilot();
  copilot.event('subagent.started', {}, 'child');
  copilot.event('user.message', { delivery: 'idle' }, 'child');
  copilot.finish();
  copilot.running({ detail: 'background' });
  copilot.ask('child');
  copilot.needsYou('permission');
  copilot.answer('approved', 'child');
  copilot.event('session.error', { errorType: 'rate_limit' }, 'child');
  copilot.reply('child');
  copilot.event('subagent.completed', {}, 'child');
  copilot.running();
  copilot.event('assistant.turn_start');
  copilot.finish();
  copilot.finished({ turnId: 'turn-1' });
});

it("announces the ask of a sub-agent that outlives its parent's failure", () => {
  const copilot = new Copilot();
  copilot.event('subagent.started', {}, 'child');
  copilot.event('session.error', { errorType: 'rate_limit' });
  copilot.blocked('rate_limit');
  copilot.ask('child');
  copilot.needsYou('permission');
  copilot.answer('approved', 'child');
  copilot.running();
  copilot.event('subagent.completed', {}, 'child');
  copilot.event('assistant.turn_start');
  copilot.finish();
  copilot.finished();
});

it.each([false, true])('waits for such a sub-agent in the next turn too, unless it is done: %s', (isDone) => {
  const copilot = new Copilot();
  copilot.event('subagent.started', {}, 'child');
  copilot.event('session.error', { errorType: 'rate_limit' });
  copilot.blocked('rate_limit');
  if (isDone) copilot.event('subagent.completed', {}, 'child');
  copilot.prompt();
  copilot.finish();
  if (isDone) copilot.finished();
  else copilot.running({ detail: 'background' });
});

it('announces nothing for compaction', () => {
  const copilot = new Copilot();
  copilot.finish();
  copilot.finished();
  for (const type of ['session.compaction_start', 'model.message', 'session.compaction_complete']) copilot.event(type);
  copilot.stillFinished();
});

it('raises no alarm for quitting in mid-turn, and follows the session when it is resumed', () => {
  const copilot = new Copilot();
  copilot.event('session.shutdown');
  copilot.remove(LOCK);
  copilot.quit();
  copilot.pass(5 * 60_000);
  copilot.write(LOCK, String(PID));
  copilot.event('session.resume');
  copilot.write('open-sessions-state.json', JSON.stringify({ 'session-a': {} }));
  copilot.quit();
  copilot.prompt();
  copilot.running();
});

it('loses track when it is killed, and is not fooled by a later process with its pid', () => {
  const copilot = new Copilot();
  copilot.kill();
  copilot.lost('process_exit');
  copilot.pass(10_000);
  copilot.spawn(PID, { args: ['editor'] });
  copilot.scan();
  copilot.shows({ reason: 'process_exit', live: false });
});

it('does not finish on a reply that is too long to read', () => {
  const copilot = new Copilot();
  copilot.event('assistant.message', { toolRequests: [], content: 'x'.repeat(9 * 1024 * 1024) });
  copilot.pass(3000);
  copilot.lost('unsupported');
});

it('does not understand a log whose events have other names', () => {
  const copilot = new Copilot();
  copilot.session = 'session-b';
  copilot.append('session-state/session-b/events.jsonl', { type: 'session.start' }, { type: 'prompt.sent' });
  copilot.pass(3000);
  copilot.shows({ state: 'unknown', reason: 'unsupported' });
});

it('gives no row to a folder that is not a session', () => {
  const copilot = new Copilot();
  copilot.write('session-state/.locks/x', '');
  copilot.write('session-state/empty/notes.txt', '');
  expect([...copilot.receiver.entries.keys()]).toEqual(['session-a']);
});
