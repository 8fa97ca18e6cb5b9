/** Runs the plugin itself, and reads what it wrote. */
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { expect, it } from 'vitest';
import { allowTitles } from '../../../../companion/watch/titles';
import { pluginSource } from '../../../../lib/providers/opencode/agent/plugin';
import { readOpenCodeSessions } from '../../../../lib/providers/opencode/agent/sessions';
import { temporaryFolder } from '../../../companion/watch/folder';
import { CWD, Rig } from '../../../companion/watch/rig';
import { SECRET } from '../../../support/scenario';

async function loadPlugin(folder: string) {
  const { Turnwatch } = await import(`data:text/javascript,${encodeURIComponent(pluginSource(folder))}`);
  return Turnwatch({ directory: CWD });
}

class OpenCode extends Rig {
  plugin;
  #prompts = 0;

  static async prompted() {
    const opencode = new OpenCode(() => readOpenCodeSessions, 'ses_root');
    opencode.spawn(process.pid, { start: undefined });
    opencode.plugin = await loadPlugin(opencode.folder);
    opencode.connect().emit('session.created', { info: { id: 'ses_root', title: 'New session - 2026-06-15' } });
    opencode.prompt();
    return opencode;
  }

  emit(type: string, properties: object = {}, sessionID = this.session) {
    this.plugin.event({ event: { type, properties: { sessionID, ...properties } } });
    this.appendText(`${this.session}.jsonl`, '');
  }

  status(type: string, fields: object = {}, session?: string) {
    this.emit('session.status', { status: { type, message: SECRET, ...fields } }, session);
  }

  reply(fields: object = {}) {
    const info = { id: `msg_reply${this.#prompts}`, role: 'assistant', parentID: `msg_${this.#prompts}`, ...fields };
    this.emit('message.updated', { info });
  }

  prompt(part: object = { type: 'text', text: SECRET }) {
    this.emit('message.updated', { info: { id: `msg_${++this.#prompts}`, role: 'user' } });
    this.emit('message.part.updated', { part });
    this.status('busy');
    this.reply();
  }

  finish(finish = 'stop') {
    this.reply({ finish });
    this.status('busy');
    this.status('idle');
    this.emit('message.updated', { info: { id: `msg_${this.#prompts}`, role: 'user', summary: { diffs: [SECRET] } } });
  }

  ask(session?: string) {
    this.emit('permission.asked', { id: 'per_1', permission: 'bash', patterns: [SECRET] }, session);
  }

  fail(error: object) {
    this.emit('session.error', { error });
    this.status('idle');
    this.reply({ error });
    this.status('idle');
  }
}

it('follows a turn under the ids that a tab gives it, and writes no text', async () => {
  const opencode = await OpenCode.prompted();
  opencode.running({ turnId: 'msg_1', project: 'shop', title: undefined });
  opencode.emit('session.updated', { info: { id: 'ses_root', title: 'Fix the cart' } });
  opencode.emit('message.part.delta', { delta: SECRET });
  opencode.ask();
  opencode.needsYou('permission', { askingTool: 'bash' });
  expect(opencode.receiver.row('ses_root').facts.turn.asks[0].id).toBe('per_1');
  opencode.emit('permission.replied', { requestID: 'per_1', reply: 'once' });
  opencode.running();
  opencode.emit('question.asked', { id: 'que_1', questions: [SECRET] });
  opencode.needsYou('question');
  opencode.emit('question.replied', { requestID: 'que_1', answers: [SECRET] });
  opencode.finish();
  opencode.finished({ title: 'Fix the cart' });
  const file = `${opencode.folder}/ses_root.jsonl`;
  expect(readFileSync(file, 'utf8')).not.toContain(SECRET);
  expect(statSync(file).mode & 0o077).toBe(0);
});

it('is stopped by a refusal, which is no error', async () => {
  const opencode = await OpenCode.prompted();
  opencode.ask();
  opencode.needsYou('permission');
  opencode.emit('permission.replied', { requestID: 'per_1', reply: 'reject' });
  opencode.finish('tool-calls');
  opencode.stopped();
});

it('is stopped by Esc', async () => {
  const opencode = await OpenCode.prompted();
  opencode.fail({ name: 'MessageAbortedError' });
  opencode.stopped();
});

it.each([
  [401, 'model_key'],
  [429, 'rate_limit'],
  [500, 'provider'],
])('retries, and is then blocked by %i', async (statusCode, reason) => {
  const opencode = await OpenCode.prompted();
  opencode.status('retry', { next: Date.now() + 2000 });
  opencode.running({ detail: 'retrying' });
  opencode.fail({ name: 'APIError', data: { statusCode, message: SECRET } });
  opencode.blocked(reason);
});

it('is blocked until a limit is lifted, and then goes on', async () => {
  const opencode = await OpenCode.prompted();
  const next = Date.now() + 60 * 60_000;
  opencode.status('retry', { next });
  opencode.blocked('rate_limit', { resetAt: next });
  opencode.emit('message.part.updated', { part: { type: 'step-start' } });
  opencode.finish();
  opencode.finished();
});

it("takes a sub-agent's ask for its own, and waits for its end", async () => {
  const opencode = await OpenCode.prompted();
  opencode.emit('session.created', { info: { id: 'ses_child', parentID: 'ses_root', title: SECRET } }, 'ses_child');
  opencode.status('busy', {}, 'ses_child');
  opencode.ask('ses_child');
  opencode.needsYou('permission');
  opencode.emit('permission.replied', { requestID: 'per_1', reply: 'once' }, 'ses_child');
  opencode.finish();
  opencode.running();
  opencode.status('idle', {}, 'ses_child');
  opencode.finished();
  expect(readdirSync(opencode.folder)).toEqual(['ses_root.jsonl']);
  expect(readFileSync(`${opencode.folder}/ses_root.jsonl`, 'utf8')).not.toContain(SECRET);
});

it('announces nothing for /compact', async () => {
  const opencode = await OpenCode.prompted();
  opencode.finish();
  opencode.finished();
  opencode.prompt({ type: 'compaction', auto: false });
  opencode.finish();
  opencode.stillFinished();
  opencode.prompt();
  opencode.running();
});

it('tells a crash from an exit', async () => {
  const opencode = await OpenCode.prompted();
  await opencode.plugin.dispose();
  opencode.kill(process.pid);
  opencode.quit();
  opencode.spawn(process.pid, { start: undefined });
  opencode.prompt();
  opencode.kill(process.pid);
  opencode.lost('process_exit');
});

it('keeps no title, old or new, while titles are off', async () => {
  const events = temporaryFolder();
  const plugin = await loadPlugin(`${events}/opencode`);
  const rename = (title: string) =>
    plugin.event({ event: { type: 'session.updated', properties: { info: { id: 'ses_1', title } } } });
  const titles = () =>
    readFileSync(`${events}/opencode/ses_1.jsonl`, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).event.properties.info?.title.trim());
  await rename('작업 "one" \\');
  await rename('Two');
  allowTitles(events, false);
  await rename('Three');
  allowTitles(events, true);
  await rename('Four');
  expect(titles()).toEqual(['', '', undefined, 'Four']);
});

it('does no harm, and brings nothing back, once Turnwatch has been deleted', async () => {
  const { folder } = await OpenCode.prompted();
  const plugin = await loadPlugin(`${folder}/turnwatch/events/opencode`);
  await plugin.event({ event: { type: 'session.status', properties: { sessionID: 'ses_1' } } });
  await plugin.event({ event: null });
  expect(existsSync(`${folder}/turnwatch`)).toBe(false);
});
