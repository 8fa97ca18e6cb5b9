import type { Adapter, Traffic } from '../types';
import { readCalls } from './calls';
import { channelReader } from './channel';
import { markers } from './markers';
import { gemini } from './site';
import { readEventStream, readStreamGenerate } from './stream';

const CHANNEL = /^\/(?:v1\/processSession|(?:\$|%24)rpc\/assistant\.lamda\.bard\.GeminiWebService\/ProcessSession)$/;
const GENERATE = /^(?:\/u\/\d+)?\/_\/BardChatUi\/data\/assistant\.lamda\.BardFrontendService\/StreamGenerate$/;
const EVENT_STREAM = /^\/v1\/conversations:streamGenerate$/;
const CALLS = /^(?:\/u\/\d+)?\/_\/BardChatUi\/data\/batchexecute$/;

function traffic(): Traffic {
  return {
    routes: [
      { path: CHANNEL, read: channelReader() },
      { method: 'POST', path: GENERATE, read: readStreamGenerate },
      { method: 'POST', path: EVENT_STREAM, read: readEventStream },
      { method: 'POST', path: CALLS, read: readCalls },
    ],
  };
}

export default { site: gemini, traffic, markers } satisfies Adapter;
