/** The plugin that `connect` gives OpenCode. It must stand alone, so it is text here and imports only from Node. */
import { NO_TITLES_FILE, TERMINAL_VARIABLES } from '../../shared/agent/event-log';

const ASK = ['id', 'permission', 'tool.messageID'];
const ERROR = ['error.name', 'error.data.statusCode'];

/** By event: the fields that are kept. A field that holds an object is kept as `true`. */
const KEPT_FIELDS: Record<string, string[]> = {
  'session.created': ['info.title'],
  'session.updated': ['info.title'],
  'session.deleted': [],
  'session.status': ['status.type', 'status.next', 'status.action.reason'],
  'session.error': ERROR,
  'message.updated': ['id', 'role', 'parentID', 'finish', 'summary', 'time.completed', ...ERROR].map(
    (field) => `info.${field}`,
  ),
  'message.part.updated': ['id', 'type', 'messageID', 'auto', 'state.status', 'time.end'].map(
    (field) => `part.${field}`,
  ),
  'message.part.delta': ['messageID', 'partID'],
  'permission.asked': ASK,
  'permission.replied': ['requestID', 'reply'],
  'question.asked': ASK,
  'question.replied': ['requestID'],
  'question.rejected': ['requestID'],
};

export function pluginSource(folder: string): string {
  return `// Added by \`turnwatch connect\`, and removed by \`turnwatch disconnect\`.
// It notes the ids, states and titles of sessions. It keeps no prompt, reply or command, and changes nothing.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';

const FOLDER = ${JSON.stringify(folder)};
const NO_TITLES_FILE = dirname(FOLDER) + '/${NO_TITLES_FILE}';
const KEPT_FIELDS = ${JSON.stringify(KEPT_FIELDS)};
const TERMINAL_VARIABLES = ${JSON.stringify(TERMINAL_VARIABLES)};
const DELTA_EVERY_MS = 10000;

// Nothing here may fail OpenCode, also after Turnwatch has been deleted.
function attempt(action) {
  try {
    return action();
  } catch {}
}

function pick(properties, fields) {
  const kept = {};
  for (const field of fields) {
    if (field === 'info.title' && existsSync(NO_TITLES_FILE)) continue;
    const keys = field.split('.');
    const value = keys.reduce((found, key) => found?.[key], properties);
    if (value === undefined || value === null) continue;
    const parent = keys.slice(0, -1).reduce((found, key) => (found[key] ??= {}), kept);
    parent[keys.at(-1)] = typeof value === 'object' ? true : value;
  }
  return kept;
}

export const Turnwatch = async ({ directory }) => {
  const start = attempt(() => readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1).split(' ')[19]);
  const terminal = Object.fromEntries(TERMINAL_VARIABLES.map((name) => [name, process.env[name]]));
  const isServer = process.argv.some((arg) => arg === 'serve' || arg === 'web');
  const sessions = new Map();

  function write(rootId, event, isBrief) {
    const about = isBrief ? {} : { cwd: directory, process: { pid: process.pid, start }, terminal };
    // Not recursive, so that nothing comes back once Turnwatch's own folder is gone.
    for (const folder of [dirname(FOLDER), FOLDER]) attempt(() => mkdirSync(folder, { mode: 0o700 }));
    const line = JSON.stringify({ at: Date.now(), ...about, event });
    appendFileSync(FOLDER + '/' + encodeURIComponent(rootId) + '.jsonl', line + '\\n', { mode: 0o600 });
  }

  function note({ type, properties }) {
    const id = properties.sessionID ?? properties.info?.sessionID ?? properties.part?.sessionID ?? properties.info?.id;
    if (!id || !Object.hasOwn(KEPT_FIELDS, type)) return;
    if (!sessions.has(id)) sessions.set(id, { rootId: undefined, unwritten: [], lastDeltaAt: 0 });
    const session = sessions.get(id);
    if (type === 'message.part.delta') {
      if (Date.now() - session.lastDeltaAt < DELTA_EVERY_MS) return;
      session.lastDeltaAt = Date.now();
    }
    // A sub-agent's events go in its root's file. A session names its parent before it gets busy.
    const parentId = type.startsWith('session.') ? properties.info?.parentID : undefined;
    if (parentId) {
      session.rootId = sessions.get(parentId)?.rootId ?? parentId;
      return;
    }
    if (!type.startsWith('message.')) session.rootId ??= id;
    session.unwritten.push({ type, properties: pick(properties, KEPT_FIELDS[type]) });
    if (!session.rootId) return;
    const subAgent = session.rootId === id ? undefined : id;
    for (const event of session.unwritten.splice(0)) {
      write(session.rootId, { ...event, subAgent, isServer }, event.type.startsWith('message.part.'));
    }
  }

  function noteQuit() {
    for (const [id, { rootId }] of sessions) if (rootId === id) attempt(() => write(id, { type: 'quit' }));
    sessions.clear();
  }

  return {
    event: async ({ event }) => attempt(() => note(event)),
    dispose: async () => noteQuit(),
  };
};
`;
}
