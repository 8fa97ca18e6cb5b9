import { BoundedSet } from '../shared/bounded';
import type { Adapter, Traffic } from '../types';
import { readCalls } from './calls';
import { markers } from './markers';
import { gemini } from './site';
import { readGeneration } from './stream';

const GENERATE = /^(?:\/u\/\d+)?\/_\/BardChatUi\/data\/assistant\.lamda\.BardFrontendService\/StreamGenerate$/;
const CALLS = /^(?:\/u\/\d+)?\/_\/BardChatUi\/data\/batchexecute$/;

function traffic(): Traffic {
  const videoTurns = new BoundedSet<string>(50);
  return {
    routes: [
      { method: 'POST', path: GENERATE, read: (exchange) => readGeneration(exchange, videoTurns) },
      { method: 'POST', path: CALLS, read: (exchange) => readCalls(exchange, videoTurns) },
    ],
  };
}

export default { site: gemini, traffic, markers } satisfies Adapter;
