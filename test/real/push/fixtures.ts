import { execFileSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Settings } from '../../../lib/settings/settings';
import { test as base } from '../../browser/support/fixtures';
import { type Player, play } from '../../browser/support/player';
import { connect, events, PAGE, session } from '../../providers/opencode/wire';
import { INSTALL_TIMEOUT_MS, installFromConda } from '../support/install';
import { Program } from '../support/program';

export const NTFY = { name: 'ntfy', version: '2.21.0' };
export const TOPIC = 'chats';
export const MESSAGES_A_DAY = 3;

/** A private server: only the holder of `token` may publish or read. */
export interface Ntfy {
  program: Program;
  topicUrl: string;
  token: string;
  /** All that was published, as a subscriber gets it. */
  messages(): Promise<Record<string, unknown>[]>;
}

async function startNtfy(command: string): Promise<Ntfy> {
  const config = ['--config', 'server.yml'];
  const program = await Program.prepare((port) => ({
    command,
    args: ['serve', ...config, '--listen-http', `127.0.0.1:${port}`],
    healthPath: '/v1/health',
  }));
  const options = {
    'auth-file': 'users.db',
    'auth-default-access': 'deny-all',
    'cache-file': 'messages.db',
    'visitor-message-daily-limit': MESSAGES_A_DAY,
    'visitor-request-limit-burst': 10_000,
  };
  await writeFile(join(program.home, 'server.yml'), JSON.stringify(options));
  await program.start();
  const administer = (subject: string, ...args: string[]) =>
    execFileSync(command, [subject, ...config, ...args], { cwd: program.home, env: { NTFY_PASSWORD: 'unused' } });
  administer('user', 'add', 'tester');
  administer('access', 'tester', TOPIC, 'read-write');
  const [token = ''] = /tk_\w+/.exec(String(administer('token', 'add', 'tester'))) ?? [];
  const topicUrl = `${program.origin}/${TOPIC}`;
  const messages = async () => {
    const response = await fetch(`${topicUrl}/json?poll=1`, { headers: { authorization: `Bearer ${token}` } });
    const lines = (await response.text()).split('\n').filter(Boolean);
    return lines.map((line) => JSON.parse(line));
  };
  return { program, topicUrl, token, messages };
}

/** A hidden tab whose agent runs, and then does as the test says. */
export class Agent {
  #turn = session();
  #turns = 1;

  constructor(readonly player: Player) {}

  ask(): Promise<void> {
    return this.player.run([events(this.#turn.start(), this.#turn.asked('question', 'que_1'))]);
  }

  async finish(): Promise<void> {
    const turn = this.#turn;
    this.#turn = session(undefined, ++this.#turns);
    await this.player.run([events(turn.start(), turn.of('question.replied', { requestID: 'que_1' }), turn.finish())]);
  }
}

export const THREAD_TITLE = '빌드 고치기 🛠\r\nשלום "naïve"';

interface Fixtures {
  ntfy: Ntfy;
  agent: Agent;
  /** Grants the address's host, and switches push on with the shortest delay. */
  pushTo(push: Partial<Settings['push']> & { url: string }): Promise<void>;
}

export const test = base.extend<Fixtures, { ntfyCommand: string }>({
  ntfyCommand: [
    ({ headless: _ }, use) => use(join(installFromConda(NTFY), 'ntfy')),
    { scope: 'worker', timeout: INSTALL_TIMEOUT_MS },
  ],
  ntfy: async ({ ntfyCommand }, use) => {
    const ntfy = await startNtfy(ntfyCommand);
    await use(ntfy);
    await ntfy.program.remove();
  },
  agent: async ({ stage }, use) => {
    const steps = [connect(session().created({ title: THREAD_TITLE }))];
    await use(new Agent(await play(stage, { name: 'an agent', page: PAGE, steps }, 'opencode')));
  },
  pushTo: ({ turnwatch }, use) =>
    use(async (push) => {
      await turnwatch.grantHost('http://127.0.0.1/*');
      await turnwatch.updateSettings({ push: { channel: 'ntfy', afterMs: 1000, ...push } });
    }),
});
