import type { Agent } from '../shared/agent/types';

export const codex: Agent = {
  id: 'codex',
  name: 'Codex',
  kind: 'agent',
  mark: { text: 'Cx', color: '#0b7a5f' },
  program: 'codex',
  variables: ['CODEX_HOME'],
  folder: (home, env) => env.CODEX_HOME || `${home}/.codex`,
  resume: (sessionId) => ['codex', 'resume', sessionId],
};
