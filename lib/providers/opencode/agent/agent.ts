import type { Environment } from '../../shared/agent/system';
import type { Agent } from '../../shared/agent/types';
import { opencode } from '../site';
import { pluginSource } from './plugin';

function folder(home: string, env: Environment): string {
  return `${env.XDG_CONFIG_HOME || `${home}/.config`}/opencode`;
}

/** It has the site's id, because a tab and a terminal can show the same session. */
export const opencodeAgent: Agent = {
  id: opencode.id,
  name: opencode.name,
  kind: 'agent',
  mark: opencode.mark,
  program: 'opencode',
  variables: ['XDG_CONFIG_HOME'],
  folder,
  resume: (sessionId) => ['opencode', '--session', sessionId],
  setup: {
    kind: 'plugin',
    file: (home, env) => `${folder(home, env)}/plugins/turnwatch.js`,
    source: (eventsFolder) => pluginSource(`${eventsFolder}/${opencode.id}`),
  },
};
