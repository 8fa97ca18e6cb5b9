import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from '@playwright/test';
import { SECRET } from '../../support/scenario';
import { installFromPyPI } from '../support/install';
import { MODELS } from '../support/model';
import { Program } from '../support/program';

export const OPEN_WEBUI = { name: 'open-webui', version: '0.12.4' };

const SWITCHED_ON = ['SUBAGENTS', 'TOOL_PERMISSIONS'];
const SWITCHED_OFF = [
  'VERSION_UPDATE_CHECK',
  'COMMUNITY_SHARING',
  'OLLAMA_API',
  'TAGS_GENERATION',
  'FOLLOW_UP_GENERATION',
];

/** A workspace tool that asks through the page, as users' own tools do. */
const ASKING_TOOL = `
class Tools:
    async def consult(self, kind: str, __event_call__=None) -> str:
        """Ask the user."""
        return str(await __event_call__({"type": kind, "data": {"title": "${SECRET}", "message": "${SECRET}"}}))
`;

export function prepareOpenWebUI(modelOrigin: string): Promise<Program> {
  const programs = installFromPyPI(OPEN_WEBUI, fileURLToPath(new URL('requirements.txt', import.meta.url)));
  return Program.prepare((port, home) => ({
    command: join(programs, 'open-webui'),
    args: ['serve', '--host', '127.0.0.1', '--port', port],
    healthPath: '/health',
    env: {
      DATA_DIR: home,
      // Its own mode for an install with no embedding model or vector store.
      USE_SLIM_DOCKER: 'true',
      OFFLINE_MODE: 'true',
      WEBUI_AUTH: 'false',
      OPENAI_API_BASE_URL: `${modelOrigin}/v1`,
      OPENAI_API_KEY: 'unused',
      DEFAULT_MODELS: MODELS[0],
      SUBAGENTS_BACKGROUND_ENABLED: 'true',
      ...Object.fromEntries(SWITCHED_ON.map((feature) => [`ENABLE_${feature}`, 'true'])),
      ...Object.fromEntries(SWITCHED_OFF.map((feature) => [`ENABLE_${feature}`, 'false'])),
    },
  }));
}

/** The server's only user, as seen through its API. */
export class Account {
  private constructor(
    readonly origin: string,
    readonly token: string,
  ) {}

  static async signIn(origin: string): Promise<Account> {
    const { token } = await new Account(origin, '').#post('auths/signin', { email: '', password: '' });
    return new Account(origin, token);
  }

  /** Replaces the settings that the page loads. */
  async configure({ hasTitles = false, approvesTools = false, tools = [] as string[] } = {}): Promise<void> {
    const params = { tool_approval_mode: approvesTools ? 'ask' : 'full' };
    await this.#post('users/user/settings/update', {
      ui: { showChangelog: false, title: { auto: hasTitles }, tools, params },
    });
  }

  async addAskingTool(): Promise<void> {
    await this.#post('tools/create', { id: 'asking', name: 'Asking', content: ASKING_TOOL, meta: {} });
  }

  async addMcpServer(id: string, url: string): Promise<void> {
    const server = { url, path: '', type: 'mcp', auth_type: 'none', key: '', config: { enable: true } };
    await this.#post('configs/tool_servers', { TOOL_SERVER_CONNECTIONS: [{ ...server, info: { id, name: id } }] });
  }

  async #post(path: string, body: object) {
    const response = await fetch(`${this.origin}/api/v1/${path}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(this.token && { authorization: `Bearer ${this.token}` }) },
      body: JSON.stringify(body),
    });
    expect(response.status, path).toBe(200);
    return response.json();
  }
}
