/** A stand-in for Claude Code: a real process, and the registry entry and transcript that the real one would write. */
import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import type { Home } from './home';

function startTicks(pid: number | undefined): string | undefined {
  const stat = `/proc/${pid}/stat`;
  return existsSync(stat) ? readFileSync(stat, 'utf8').split(') ')[1]?.split(' ')[19] : undefined;
}

export function promptRecord(promptId: string, text = 'A prompt.') {
  return { type: 'user', promptId, origin: { kind: 'human' }, message: { role: 'user', content: text } };
}

export function replyRecord(text = 'A reply.') {
  return {
    type: 'assistant',
    message: { role: 'assistant', content: [{ type: 'text', text }], stop_reason: 'end_turn' },
  };
}

export const END_RECORD = { type: 'system', subtype: 'turn_duration' };

export class StandInAgent {
  readonly id = randomUUID();
  readonly folder: string;
  private readonly process: ChildProcess;
  private readonly transcript: string;
  private promptedAt: number | undefined;

  /** `env` is the terminal's, such as `TMUX`. */
  constructor(
    private readonly home: Home,
    private readonly name: string,
    project: string,
    env: NodeJS.ProcessEnv = {},
  ) {
    this.folder = home.at('work', project);
    mkdirSync(this.folder, { recursive: true });
    // It reads its input, so it ends with this process at the latest.
    this.process = home.start('cat', [], env);
    this.transcript = home.write(`.claude/projects/${this.folder.replace(/[^a-zA-Z0-9]/g, '-')}/${this.id}.jsonl`, '');
    this.register('idle');
  }

  send(): void {
    this.promptedAt = Date.now();
    this.append(promptRecord(randomUUID()));
    this.register('busy');
  }

  askPermission(): void {
    const call = { type: 'tool_use', id: `toolu_${randomUUID()}`, name: 'Bash', input: {} };
    this.append({ type: 'assistant', message: { role: 'assistant', content: [call], stop_reason: 'tool_use' } });
    this.register('waiting', 'permission prompt');
  }

  finish(reply?: string): void {
    this.append(replyRecord(reply));
    this.append(END_RECORD);
    this.register('idle');
  }

  kill(): void {
    this.process.kill('SIGKILL');
  }

  private append(record: object): void {
    const common = { sessionId: this.id, cwd: this.folder, timestamp: new Date().toISOString() };
    appendFileSync(this.transcript, `${JSON.stringify({ ...record, ...common })}\n`);
  }

  private register(status: string, waitingFor?: string): void {
    const { pid } = this.process;
    const { id: sessionId, folder: cwd, name, promptedAt } = this;
    const entry = { pid, procStart: startTicks(pid), sessionId, cwd, name, status, waitingFor, promptedAt };
    this.home.write(`.claude/sessions/${pid}.json`, JSON.stringify({ ...entry, statusUpdatedAt: Date.now() }));
  }
}
