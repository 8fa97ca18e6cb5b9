/** Real chat UIs that no adapter knows, each in front of the scripted model and with nothing to fetch from outside. */
import { copyFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { installFromConda, installFromNpm, installFromPyPI } from '../support/install';
import { MODELS } from '../support/model';
import { Program } from '../support/program';

export const GRADIO = { name: 'gradio', version: '6.8.0' };
export const CHAINLIT = { name: 'chainlit', version: '2.12.0' };
const SILLY_TAVERN = { name: 'sillytavern', version: '1.19.0' };

const here = (file: string) => join(import.meta.dirname, file);

export function prepareGradio(modelOrigin: string): Promise<Program> {
  const programs = installFromConda(GRADIO, { name: 'pytz', version: '2026.5' });
  return Program.prepare((port) => ({
    command: join(programs, 'python'),
    args: [here('gradio-app.py')],
    healthPath: '/',
    env: {
      MODEL_URL: `${modelOrigin}/v1/chat/completions`,
      PATH: programs,
      GRADIO_SERVER_PORT: port,
      GRADIO_ANALYTICS_ENABLED: 'False',
    },
  }));
}

export async function prepareChainlit(modelOrigin: string): Promise<Program> {
  const programs = installFromPyPI(CHAINLIT, here('chainlit-requirements.txt'));
  const server = await Program.prepare((port) => ({
    command: join(programs, 'chainlit'),
    args: ['run', 'app.py', '--headless', '--host', '127.0.0.1', '--port', port],
    healthPath: '/',
    env: { MODEL_URL: `${modelOrigin}/v1/chat/completions` },
  }));
  // It writes its own files beside the app.
  await copyFile(here('chainlit-app.py'), join(server.home, 'app.py'));
  return server;
}

export async function prepareSillyTavern(modelOrigin: string): Promise<Program> {
  const root = join(installFromNpm(SILLY_TAVERN), SILLY_TAVERN.name);
  const server = await Program.prepare((port, home) => ({
    command: process.execPath,
    args: [
      join(root, 'server.js'),
      '--port',
      port,
      '--dataRoot',
      join(home, 'data'),
      '--configPath',
      join(home, 'config.yaml'),
    ],
    healthPath: '/version',
  }));
  const config = {
    browserLaunch: { enabled: false },
    whitelistDockerHosts: false,
    enableDownloadableTokenizers: false,
    extensions: { enabled: true, autoUpdate: false, models: { autoDownload: false } },
  };
  await writeFile(join(server.home, 'config.yaml'), JSON.stringify(config));

  const settings = JSON.parse(await readFile(join(root, 'default/content/settings.json'), 'utf8'));
  Object.assign(settings, { firstRun: false, main_api: 'openai' });
  Object.assign(settings.power_user, { auto_connect: true });
  Object.assign(settings.oai_settings, {
    chat_completion_source: 'custom',
    custom_url: `${modelOrigin}/v1`,
    custom_model: MODELS[0],
  });
  const user = join(server.home, 'data/default-user');
  await mkdir(user, { recursive: true });
  await writeFile(join(user, 'settings.json'), JSON.stringify(settings));
  return server;
}
