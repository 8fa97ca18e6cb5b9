import { PLATFORM, type Program, QUESTION } from '../program';

const SWITCHED_OFF = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'];

export const opencode: Program = {
  provider: 'opencode',
  package: { name: 'opencode-ai', version: '1.19.5' },
  command: (modules) => [`${modules}/opencode-${PLATFORM}/bin/opencode`],
  configure(home, _project, modelOrigin) {
    const models = { scripted: { tool_call: true, limit: { context: 200_000, output: 4000 } } };
    const options = { baseURL: `${modelOrigin}/v1`, apiKey: 'unused' };
    const settings = {
      model: 'test/scripted',
      enabled_providers: ['test'],
      provider: { test: { npm: '@ai-sdk/openai-compatible', options, models } },
      permission: { bash: 'ask' },
      snapshot: false,
    };
    home.write('.config/opencode/opencode.json', JSON.stringify(settings));
    return {
      ...Object.fromEntries(SWITCHED_OFF.map((feature) => [`OPENCODE_DISABLE_${feature}`, '1'])),
      // It installs a package for plugins in the background, which must find nothing.
      npm_config_offline: 'true',
      npm_config_registry: modelOrigin,
    };
  },
  screens: {
    ready: /Build · scripted[\s\S]*ctrl\+p/,
    permission: /Permission required/,
    compacted: /Compaction · scripted · /,
  },
  tools: {
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
    question: { name: 'question', input: { questions: [QUESTION] } },
    subAgent: (prompt) => ({ name: 'task', input: { description: 'Help', prompt, subagent_type: 'general' } }),
  },
  commands: { compact: '/compact', clear: '/new', quit: '/exit' },
  failures: { 401: 'model_key' },
  needsDoubleEscape: true,
};
