import { delimiter, join } from 'node:path';
import { expect } from '@playwright/test';
import { installFromConda, installFromNpm, isOnPath, needs, needsConda } from '../support/install';
import { Program } from '../support/program';

const OPENCODE = { name: 'opencode-ai', version: '1.19.5' };
/** Without it, OpenCode would try to download its own. */
const RIPGREP = { name: 'ripgrep', version: '15.2.0' };

const SWITCHED_OFF = [
  'AUTOUPDATE',
  'MODELS_FETCH',
  'DEFAULT_PLUGINS',
  'LSP_DOWNLOAD',
  'CLAUDE_CODE',
  'EXTERNAL_SKILLS',
];

export function needsOpenCode(): void {
  needs(process.platform !== 'win32', 'The OpenCode tests run shell commands, and need Linux or macOS.');
  if (!isOnPath('rg')) needsConda(RIPGREP);
}

export function configuration(modelOrigin: string): object {
  return {
    share: 'disabled',
    snapshot: false,
    lsp: false,
    formatter: false,
    permission: { bash: 'ask', webfetch: 'deny', websearch: 'deny' },
    enabled_providers: ['script'],
    model: 'script/model',
    small_model: 'script/model',
    provider: {
      script: {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: `${modelOrigin}/v1`, apiKey: 'unused' },
        models: { model: { tool_call: true, limit: { context: 200_000, output: 4000 } } },
      },
    },
  };
}

export function pathWithRipgrep(): string {
  return [process.env.PATH, ...(isOnPath('rg') ? [] : [installFromConda(RIPGREP)])].join(delimiter);
}

export function prepareOpenCode(modelOrigin: string, password = ''): Promise<Program> {
  const command = join(installFromNpm(OPENCODE), `opencode-${process.platform}-${process.arch}`, 'bin', 'opencode');
  return Program.prepare((port) => ({
    command,
    args: ['serve', '--hostname', '127.0.0.1', '--port', port],
    healthPath: `/global/health?auth_token=${encodeURIComponent(btoa(`opencode:${password}`))}`,
    env: {
      PATH: pathWithRipgrep(),
      OPENCODE_CONFIG_CONTENT: JSON.stringify(configuration(modelOrigin)),
      OPENCODE_SERVER_PASSWORD: password,
      OPENCODE_PURE: '1',
      ...Object.fromEntries(SWITCHED_OFF.map((feature) => [`OPENCODE_DISABLE_${feature}`, '1'])),
      // It installs a plugin package in the background, which must find nothing and leave the machine alone.
      npm_config_offline: 'true',
      npm_config_registry: modelOrigin,
    },
  }));
}

/**
 * Starts the server, and loads its models for each folder that the page asks about. If a reload or a closing browser cuts
 * off a folder's first request for them, OpenCode answers 499 until it restarts, and the page cannot send.
 */
export async function startOpenCode(server: Program, projectFolder: string): Promise<void> {
  await server.start();
  for (const folder of [server.home, '/', projectFolder]) {
    const response = await fetch(`${server.origin}/provider?directory=${encodeURIComponent(folder)}`);
    expect(await response.json()).toMatchObject({ connected: ['script'] });
  }
}
