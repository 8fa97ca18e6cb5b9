import { expect, it } from 'vitest';
import { pickHookInput } from '../../../lib/providers/gemini-cli/hook-input';
import { readGeminiSessions } from '../../../lib/providers/gemini-cli/sessions';
import { CWD, jsonLines, PID, Rig, timestamp } from '../../companion/watch/rig';
import { SECRET } from '../../support/scenario';

const TRANSCRIPT = 'chats/session.json';

class Gemini extends Rig {
  pid = PID;

  constructor() {
    super(() => readGeminiSessions, 'session-a');
    this.connect().hook('SessionStart');
    this.idle({ project: 'shop' });
    this.prompt();
  }

  hook(name: string, fields: object = {}) {
    const input = { session_id: this.session, cwd: CWD, transcript_path: `${this.folder}/${TRANSCRIPT}` };
    const { cwd, event } = pickHookInput({ ...input, hook_event_name: name, prompt: SECRET, ...fields });
    expect(JSON.stringify(event)).not.toContain(SECRET);
    this.append(`${this.session}.jsonl`, { at: Date.now(), cwd, process: { pid: this.pid }, event });
  }

  record(type: string, content: string) {
    this.append(TRANSCRIPT, { type, content, timestamp: timestamp() }, { $set: { lastUpdated: timestamp() } });
  }

  prompt() {
    this.hook('BeforeAgent');
    this.record('user', SECRET);
  }

  ask(tool_name = 'run_shell_command', type = 'exec') {
    this.hook('BeforeTool', { tool_name, tool_input: SECRET });
    this.hook('Notification', { notification_type: 'ToolPermission', details: { type, command: SECRET } });
  }

  finish() {
    this.record('gemini', SECRET);
    this.hook('AfterAgent', { prompt_response: SECRET });
  }
}

it('follows a turn, and takes its title from the summary', () => {
  const gemini = new Gemini();
  gemini.running({ source: 'hook' });
  gemini.finish();
  gemini.append(TRANSCRIPT, { $set: { summary: 'Fix the cart' } });
  gemini.finished({ title: 'Fix the cart' });
});

it("learns of an approval from the pane's title, once that has caught up", () => {
  const gemini = new Gemini();
  const process = gemini.processes.get(PID);
  process.title = '✦  Working… (shop)';
  gemini.ask();
  gemini.needsYou('permission', { askingTool: 'run_shell_command' });
  process.title = '✋  Action Required (shop)';
  gemini.scan();
  process.title = '✦  Working… (shop)';
  gemini.scan();
  gemini.running();
});

it('learns of an approval from the command that starts, outside tmux', () => {
  const gemini = new Gemini();
  gemini.ask();
  gemini.pass(10_000);
  gemini.needsYou('permission');
  gemini.processes.get(PID).childStartedAt = Date.now();
  gemini.scan();
  gemini.running();
});

it('keeps a question open while another tool of the same reply ends', () => {
  const gemini = new Gemini();
  gemini.hook('BeforeTool', { tool_name: 'web_fetch' });
  gemini.ask('ask_user', 'ask_user');
  gemini.pass(10_000);
  gemini.hook('AfterTool', { tool_name: 'web_fetch' });
  gemini.needsYou('question');
  gemini.hook('AfterTool', { tool_name: 'ask_user', tool_response: SECRET });
  gemini.running();
});

it('is stopped by a refusal, of which no hook tells', () => {
  const gemini = new Gemini();
  gemini.ask();
  gemini.needsYou('permission');
  gemini.record('info', 'Request cancelled.');
  gemini.stopped();
  gemini.prompt();
  gemini.finish();
  gemini.finished();
});

it.each([
  ['{"error":{"code":401}}', 'model_key'],
  ['{"error":{"message":"{\\"code\\": 429}"}}', 'rate_limit'],
  ['{"error":{"code":400,"reason":"API_KEY_INVALID"}}', 'model_key'],
  ['fetch failed', 'provider'],
])('is blocked by the error %s, though its hook is that of a success', (body, reason) => {
  const gemini = new Gemini();
  gemini.record('error', `[API Error: ${body}]`);
  gemini.hook('AfterAgent', { prompt_response: 'Some words before the failure' });
  gemini.blocked(reason);
});

it('waits for the transcript to explain an empty reply', () => {
  const gemini = new Gemini();
  gemini.hook('AfterAgent', { prompt_response: '[no response text]' });
  gemini.record('error', '[API Error: {"code":401}]');
  gemini.blocked('model_key');
  gemini.prompt();
  gemini.hook('AfterAgent', { prompt_response: '[no response text]' });
  gemini.pass(3000);
  gemini.lost('no_result');
});

it('announces nothing for quitting in mid-turn and resuming, which shrinks the transcript', () => {
  const gemini = new Gemini();
  for (const _ of [1, 2, 3]) gemini.hook('SessionEnd');
  gemini.kill();
  gemini.quit();
  gemini.pid = gemini.spawn(PID + 1).pid;
  gemini.write(TRANSCRIPT, jsonLines({ kind: 'main' }));
  gemini.hook('SessionStart');
  gemini.quit();
});

it('loses track when it is killed', () => {
  const gemini = new Gemini();
  gemini.kill();
  gemini.pass(2100);
  gemini.lost('process_exit');
});

it('raises no alarm when the hook of a closed pane outlives the agent', () => {
  const gemini = new Gemini();
  gemini.kill();
  gemini.hook('SessionEnd');
  gemini.quit();
});

it('ignores hooks that mean nothing', () => {
  expect(pickHookInput({ session_id: 'a', hook_event_name: 'PreCompress' })).toBeUndefined();
  expect(pickHookInput({ session_id: 'a', hook_event_name: 'Notification' })).toBeUndefined();
  expect(pickHookInput('text')).toBeUndefined();
});
