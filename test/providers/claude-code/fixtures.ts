import { claudeCodeReader } from '../../../lib/providers/claude-code/sessions';
import { CWD, PID, Rig, timestamp } from '../../companion/watch/rig';
import { SECRET } from '../../support/scenario';

/** Writes what Claude Code writes, in the order in which it does. */
export class Claude extends Rig {
  pid = PID;
  #entry: object = {};
  #prompts = 0;

  constructor() {
    super(claudeCodeReader, 'session-a');
    this.start();
  }

  get registryFile() {
    return `sessions/${this.pid}.json`;
  }

  get transcriptFile() {
    return `projects/-work-shop/${this.session}.jsonl`;
  }

  start(pid = this.pid) {
    this.pid = this.spawn(pid).pid;
    this.#entry = { pid, procStart: '100', cwd: CWD, startedAt: Date.now(), name: 'shop-1f', nameSource: 'derived' };
    this.status('idle');
  }

  register(fields: object) {
    this.#entry = { ...this.#entry, sessionId: this.session, ...fields };
    this.write(this.registryFile, JSON.stringify(this.#entry));
  }

  status(status: string, waitingFor?: string) {
    this.register({ status, waitingFor, statusUpdatedAt: Date.now() });
  }

  record(record: object, file = this.transcriptFile) {
    this.append(file, { cwd: CWD, timestamp: timestamp(), ...record }, { type: 'last-prompt', lastPrompt: SECRET });
  }

  user(content: unknown, fields: object = {}, file?: string) {
    this.record({ type: 'user', promptId: `prompt-${this.#prompts}`, message: { content }, ...fields }, file);
  }

  /** The transcript's part of a prompt. */
  promptRecord(kind = 'human') {
    this.user(SECRET, {
      origin: { kind },
      turnPromptId: `prompt-${++this.#prompts}`,
      promptId: `prompt-${this.#prompts}`,
    });
  }

  prompt() {
    this.register({ promptedAt: Date.now() });
    this.status('busy');
    this.promptRecord();
  }

  reply(stop_reason: string | null = 'end_turn', fields: object = {}, file?: string) {
    const message = { content: [{ type: 'text', text: SECRET }], stop_reason };
    this.record({ type: 'assistant', madeBy: 'model', message, ...fields }, file);
  }

  callTool(name = 'Bash', id = 'call-1', file?: string) {
    const message = { content: [{ type: 'tool_use', id, name, input: { command: SECRET } }], stop_reason: 'tool_use' };
    this.record({ type: 'assistant', madeBy: 'model', message }, file);
  }

  toolResult(id = 'call-1', fields: object = {}, file?: string) {
    this.user([{ type: 'tool_result', tool_use_id: id, content: SECRET }], fields, file);
  }

  duration(fields: object = {}) {
    this.record({ type: 'system', subtype: 'turn_duration', ...fields });
  }

  finish() {
    this.reply();
    this.duration();
    this.status('idle');
  }

  ask(name = 'Bash', waitingFor = 'permission prompt') {
    this.callTool(name);
    this.status('waiting', waitingFor);
  }

  interrupt() {
    this.status('idle');
    this.user([{ type: 'text', text: '[Request interrupted by user]' }]);
  }

  exit() {
    this.remove(this.registryFile);
    this.kill(this.pid);
  }
}
