import { type Program, QUESTION } from '../program';

export const codex: Program = {
  provider: 'codex',
  package: { name: '@openai/codex', version: '0.177.3' },
  command: (modules) => [process.execPath, `${modules}/@openai/codex/bin/codex.js`],
  configure(home, project, modelOrigin) {
    const provider = `name = "Test", base_url = "${modelOrigin}/v1", env_key = "TEST_KEY"`;
    const settings = [
      'model = "scripted"',
      'model_provider = "test"',
      `model_providers.test = { ${provider}, request_max_retries = 0, stream_max_retries = 0 }`,
      `projects."${project}".trust_level = "trusted"`,
      'approval_policy = "on-request"',
      'check_for_update_on_startup = false',
      'analytics.enabled = false',
      'features = { plugins = false, apps = false }',
    ];
    home.write('.codex/config.toml', settings.join('\n'));
    return { TEST_KEY: 'unused' };
  },
  screens: { ready: /scripted default/, permission: /Would you like to run/, compacted: /Context compacted/ },
  tools: {
    shell: (cmd) => ({
      name: 'exec_command',
      input: { cmd, yield_time_ms: 30_000, sandbox_permissions: 'require_escalated', justification: 'For a test' },
    }),
    question: {
      name: 'request_user_input',
      namespace: 'message_user',
      input: { questions: [{ id: 'drink', ...QUESTION }] },
    },
    subAgent: (message) => ({ name: 'spawn_agent', namespace: 'multi_agent_v1', input: { message } }),
  },
  commands: { compact: '/compact', clear: '/clear', quit: '/quit' },
  failures: { 401: 'model_key', 429: 'rate_limit', 500: 'provider' },
};
