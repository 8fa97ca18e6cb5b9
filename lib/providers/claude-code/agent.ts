import type { Agent } from '../shared/agent/types';

export const claudeCode: Agent = {
  id: 'claude-code',
  name: 'Claude Code',
  kind: 'agent',
  mark: { text: 'CC', color: '#b4502b' },
  program: 'claude',
  variables: ['CLAUDE_CONFIG_DIR'],
  folder: (home, env) => env.CLAUDE_CONFIG_DIR || `${home}/.claude`,
  resume: (sessionId) => ['claude', '--resume', sessionId],
};
