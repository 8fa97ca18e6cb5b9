import type { Environment } from '../shared/agent/system';
import type { Agent } from '../shared/agent/types';
import { HOOK_EVENTS, pickHookInput } from './hook-input';

const HOOK_TIMEOUT_MS = 5000;

function folder(home: string, env: Environment): string {
  return `${env.GEMINI_CLI_HOME || home}/.gemini`;
}

export const geminiCli: Agent = {
  id: 'gemini-cli',
  name: 'Gemini CLI',
  kind: 'agent',
  mark: { text: 'GC', color: '#1a5fd0' },
  program: 'gemini',
  variables: ['GEMINI_CLI_HOME'],
  folder,
  resume: (sessionId) => ['gemini', '--resume', sessionId],
  setup: {
    kind: 'hooks',
    file: (home, env) => `${folder(home, env)}/settings.json`,
    entries(command: string): Record<string, object> {
      // The status line shows the name while the hook runs.
      const entry = { hooks: [{ name: 'turnwatch', type: 'command', command, timeout: HOOK_TIMEOUT_MS }] };
      return Object.fromEntries(HOOK_EVENTS.map((event) => [event, entry]));
    },
    pick: pickHookInput,
  },
};
