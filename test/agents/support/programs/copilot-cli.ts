import { PLATFORM, type Program, QUESTION } from '../program';

const drink = { type: 'string', enum: QUESTION.options.map(({ label }) => label) };

export const copilotCli: Program = {
  provider: 'copilot-cli',
  package: { name: '@github/copilot', version: '1.0.102' },
  command: (modules) => [`${modules}/@github/copilot-${PLATFORM}/copilot`],
  configure(home, project, modelOrigin) {
    home.write('.copilot/config.json', JSON.stringify({ trustedFolders: [project] }));
    return {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_MODEL: 'scripted',
      COPILOT_PROVIDER_BASE_URL: `${modelOrigin}/v1`,
      COPILOT_PROVIDER_API_KEY: 'unused',
    };
  },
  screens: { ready: /\? help.*scripted/, permission: /Do you want to run/, compacted: /Compaction completed/ },
  tools: {
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
    question: { name: 'ask_user', input: { message: QUESTION.question, requestedSchema: { properties: { drink } } } },
    subAgent: (prompt) => ({
      name: 'task',
      input: { name: 'helper', description: 'Help', prompt, agent_type: 'general-purpose' },
    }),
  },
  commands: { compact: '/compact', clear: '/clear', quit: '/exit' },
  failures: { 401: 'model_key' },
  needsDoubleEscape: true,
};
