import type { Agent } from '../shared/agent/types';

export const copilotCli: Agent = {
  id: 'copilot-cli',
  name: 'Copilot CLI',
  kind: 'agent',
  mark: { text: 'GH', color: '#5a32a3' },
  program: 'copilot',
  variables: ['COPILOT_HOME'],
  folder: (home, env) => env.COPILOT_HOME || `${home}/.copilot`,
  resume: (sessionId) => ['copilot', `--resume=${sessionId}`],
};
