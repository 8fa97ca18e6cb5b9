import { join } from 'node:path';
import { expect } from '@playwright/test';
import { SECRET } from '../../support/scenario';
import { configuration, pathWithRipgrep } from '../opencode/server';
import { installFromNpm } from '../support/install';
import { Program } from '../support/program';

const OPENCODE_2 = { name: `@opencode/cli-${process.platform}-${process.arch}`, version: '2.2.5' };
export const PASSWORD = SECRET;
export const CREDENTIALS = btoa(`opencode:${PASSWORD}`);
const AUTHORIZATION = { authorization: `Basic ${CREDENTIALS}` };

const SWITCHED_OFF = ['AUTOUPDATE', 'MODELS_FETCH', 'FREE_MODELS', 'CLAUDE_CODE'];
/** These would look for local model servers on their usual ports. */
const PLUGINS_OFF = ['ollama', 'lmstudio', 'vllm'].map((name) => `-opencode.provider.${name}`);

export function prepareOpenCode2(modelOrigin: string): Promise<Program> {
  const command = join(installFromNpm(OPENCODE_2), OPENCODE_2.name, 'bin', 'opencode');
  return Program.prepare((port, home) => ({
    command,
    args: ['serve', '--hostname', '127.0.0.1', '--port', port],
    healthPath: '/api/session/active',
    healthHeaders: AUTHORIZATION,
    env: {
      PATH: pathWithRipgrep(),
      TMPDIR: home,
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...configuration(modelOrigin), plugins: PLUGINS_OFF }),
      OPENCODE_PASSWORD: PASSWORD,
      ...Object.fromEntries(SWITCHED_OFF.map((feature) => [`OPENCODE_DISABLE_${feature}`, '1'])),
      npm_config_offline: 'true',
      npm_config_registry: modelOrigin,
    },
  }));
}

/** Calls the server from outside the page, as an attached terminal does. A body makes it a POST. */
export async function callApi({ origin }: Program, path: string, body?: object) {
  const response = await fetch(`${origin}/api/${path}`, {
    headers: { ...AUTHORIZATION, 'content-type': 'application/json' },
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  });
  expect(response.ok, `${path}: ${response.status}`).toBe(true);
  return response.status === 204 ? undefined : (await response.json()).data;
}
