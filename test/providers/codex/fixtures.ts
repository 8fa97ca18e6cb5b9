import { codexReader } from '../../../lib/providers/codex/sessions';
import type { SocketClient, System } from '../../../lib/providers/shared/agent/system';
import { CWD, PID, Rig, timestamp } from '../../companion/watch/rig';
import { SECRET } from '../../support/scenario';

export function threadId(createdAt: number): string {
  const time = createdAt.toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7000-8000-000000000000`;
}

/** Writes what Codex writes, and plays its daemon's feed. */
export class Codex extends Rig {
  /** The methods that the reader has sent. */
  readonly sent = new Set<string>();
  readonly #clients: SocketClient[] = [];
  readonly #statuses = new Map<string, object>();
  readonly #turns = new Map<string, string>();
  #count = 0;

  constructor({ daemon = true } = {}) {
    super(codexReader, '');
    this.spawn(PID, { args: daemon ? ['codex', 'app-server'] : ['codex', '--no-daemon'], holds: ['.lock'] });
    this.createSocket = () => this.#createSocket();
    this.pass(1000);
    this.session = this.startThread();
  }

  #createSocket(): System['socket'] {
    let client: SocketClient;
    return (_path, createClient) => {
      if (!client) {
        client = createClient();
        this.#clients.push(client);
        client.opened((message) => this.#answer(client, message));
      }
      return { client, state: 'open' };
    };
  }

  #answer(client: SocketClient, { id, method, params }) {
    this.sent.add(method);
    const thread = { status: this.#statuses.get(params?.threadId) };
    const result = method === 'thread/loaded/list' ? { data: [...this.#statuses.keys()] } : { thread };
    if (id) client.received({ id, result });
  }

  feed(message: object) {
    for (const client of this.#clients) client.received({ ...message, emittedAtMs: Date.now() });
    this.scan();
  }

  status(type: string, activeFlags: string[] = [], thread = this.session) {
    this.#statuses.set(thread, { type, activeFlags });
    this.feed({ method: 'thread/status/changed', params: { threadId: thread, status: { type, activeFlags } } });
  }

  file(thread = this.session) {
    return `sessions/2026/06/15/rollout-2026-06-15T12-00-00-${thread}.jsonl`;
  }

  record(type: string, payload: object, thread = this.session) {
    this.append(this.file(thread), { timestamp: timestamp(), type, payload });
  }

  event(type: string, fields: object = {}, thread = this.session) {
    this.record('event_msg', { type, turn_id: this.#turns.get(thread), ...fields }, thread);
  }

  startThread(parent?: string): string {
    const id = threadId(Date.now());
    this.write(`thread-writer-locks/${id}.lock`, '');
    const header = { id, session_id: parent ?? id, parent_thread_id: parent, cwd: CWD, base_instructions: SECRET };
    this.record('session_meta', header, id);
    return id;
  }

  startTask(fields: object = {}, thread = this.session) {
    this.#turns.set(thread, `turn-${++this.#count}`);
    this.event('task_started', fields, thread);
    this.status('active', [], thread);
  }

  prompt(thread = this.session) {
    this.startTask({ turn_attribution: { turn_trigger: 'user' } }, thread);
    this.event('item_completed', { item: { type: 'UserMessage', content: SECRET } }, thread);
  }

  callTool(thread = this.session, name = 'exec_command', input: object = { sandbox_permissions: 'require_escalated' }) {
    const call = {
      type: 'function_call',
      call_id: 'call-1',
      name,
      arguments: JSON.stringify({ cmd: SECRET, ...input }),
    };
    this.record('response_item', call, thread);
  }

  toolOutput() {
    this.record('response_item', { type: 'function_call_output', call_id: 'call-1', output: SECRET });
  }

  ask(thread = this.session) {
    this.callTool(thread);
    this.status('active', ['waitingOnApproval'], thread);
  }

  finish(thread = this.session, fields: object = { last_agent_message: SECRET }) {
    this.event('task_complete', fields, thread);
    this.status('idle', [], thread);
  }

  interrupt(thread = this.session) {
    this.event('turn_aborted', { reason: 'interrupted' }, thread);
    this.status('idle', [], thread);
  }
}
