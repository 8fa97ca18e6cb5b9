import { type Program, QUESTION } from '../program';

export const geminiCli: Program = {
  provider: 'gemini-cli',
  package: { name: '@google/gemini-cli', version: '0.72.0' },
  command: (modules) => [process.execPath, `${modules}/@google/gemini-cli/bundle/gemini.js`],
  configure(home, project, modelOrigin) {
    const settings = {
      security: { auth: { selectedType: 'gemini-api-key' } },
      model: { name: 'gemini-2.5-flash' },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      tools: { useRipgrep: false },
    };
    home.write('.gemini/settings.json', JSON.stringify(settings));
    home.write('.gemini/trustedFolders.json', JSON.stringify({ [project]: 'TRUST_FOLDER' }));
    return { GEMINI_API_KEY: 'unused', GOOGLE_GEMINI_BASE_URL: modelOrigin };
  },
  screens: { ready: /Type your message/, permission: /Allow execution/, compacted: /[Cc]ompress(ed|ion)/ },
  tools: {
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    question: { name: 'ask_user', input: { questions: [{ ...QUESTION, type: 'choice' }] } },
    subAgent: (prompt) => ({ name: 'invoke_agent', input: { agent_name: 'generalist', prompt } }),
    subAgentResult: { name: 'complete_task', input: { result: { response: 'Helped' } } },
  },
  commands: { compact: '/compress', clear: '/clear', quit: '/quit' },
  failures: { 401: 'model_key' },
};
