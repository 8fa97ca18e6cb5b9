import type { Environment } from '../shared/agent/system';
import type { Agent } from '../shared/agent/types';
import { dig, listAt } from '../shared/json';
import { HOOK_EVENTS, pickHookInput } from './hook-input';

const HOOK_NAME = 'turnwatch';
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
      const entry = { hooks: [{ name: HOOK_NAME, type: 'command', command, timeout: HOOK_TIMEOUT_MS }] };
      return Object.fromEntries(HOOK_EVENTS.map((event) => [event, entry]));
    },
    obstacle(settings: unknown): string | undefined {
      if (dig(settings, 'hooksConfig', 'enabled') === false) return '"hooksConfig.enabled" switches all hooks off';
      const isDisabled = listAt(settings, 'hooksConfig', 'disabled').includes(HOOK_NAME);
      return isDisabled ? `"hooksConfig.disabled" lists ${HOOK_NAME}` : undefined;
    },
    pick: pickHookInput,
  },
};
