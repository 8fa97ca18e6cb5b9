import { answer, ask, broke, complete, fail, ignored, MINUTE, progress, RECORD, send, stories } from './story';

const HOOK = { source: 'hook' };
const FILE = { source: 'file' };
const WORKING = [send('one', HOOK), progress(HOOK)];
const killed = broke('process_exit', { source: 'process', carrier: 'other' });
const quit = broke('quit', { source: 'process' });
const LOST = { says: 'unknown: process_exit', alert: { kind: 'lost_track' } };

stories('an agent', {
  'speaks explicitly through a hook': [WORKING, complete(HOOK), { says: 'completed', confidence: 'explicit' }],
  'runs again at an answer': [WORKING, ask(HOOK), answer(HOOK), 'running'],
  'is lost at once when its process dies': [WORKING, killed, LOST],
  'is lost when it dies while it asks': [WORKING, ask(HOOK), killed, LOST],
  'is lost, not finished, when it dies on the ask that its turn ended on': [
    WORKING,
    ask(HOOK),
    complete(HOOK),
    killed,
    LOST,
  ],
  'is lost when it dies between retries': [WORKING, fail({ ...HOOK, graceMs: 5000 }), killed, MINUTE, LOST],
  'raises nothing when the user quits it': [
    WORKING,
    quit,
    killed,
    { says: 'unknown: process_exit', attention: 'none' },
  ],
  'is kept running by a file that changes': [
    WORKING,
    MINUTE,
    progress(FILE),
    MINUTE,
    { says: 'running', confidence: 'fallback' },
  ],
  'is unknown when its records are not understood': [
    broke('unsupported', RECORD),
    { says: 'unknown: unsupported', attention: 'none' },
  ],
});

ignored("an agent's events", {
  'an exit after the end': [WORKING, complete(HOOK), killed],
  'an exit after a failure': [WORKING, fail(HOOK), killed],
  'a file that changes after the end': [WORKING, complete(HOOK), progress(FILE)],
  'a file that changes with no turn': [progress(FILE)],
});
