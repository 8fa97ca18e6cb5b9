import { PLATFORM, type Program, QUESTION } from '../program';

const KEY = 'sk-ant-not-a-real-key-for-tests';

export const claudeCode: Program = {
  provider: 'claude-code',
  package: { name: '@anthropic-ai/claude-code', version: '2.1.358' },
  command: (modules) => [`${modules}/@anthropic-ai/claude-code-${PLATFORM}/claude`, '--permission-mode', 'default'],
  configure(home, project, modelOrigin) {
    const firstRun = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)] },
      projects: { [project]: { hasTrustDialogAccepted: true } },
    };
    home.write('.claude.json', JSON.stringify(firstRun));
    return {
      ANTHROPIC_API_KEY: KEY,
      ANTHROPIC_BASE_URL: modelOrigin,
      CLAUDE_CODE_MAX_RETRIES: '0',
      CLAUDE_CODE_TMPDIR: home.at('tmp'),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    };
  },
  screens: { ready: /for shortcuts/, permission: /Do you want to proceed/, compacted: /Compacted/ },
  tools: {
    shell: (command) => ({ name: 'Bash', input: { command } }),
    question: { name: 'AskUserQuestion', input: { questions: [{ ...QUESTION, multiSelect: false }] } },
    subAgent: (prompt) => ({ name: 'Agent', input: { description: 'Help', prompt, subagent_type: 'general-purpose' } }),
  },
  commands: { compact: '/compact', clear: '/clear', quit: '/exit' },
  failures: { 401: 'model_key', 429: 'rate_limit', 500: 'provider' },
};
