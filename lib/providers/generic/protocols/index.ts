/** The standard protocols, which any site is read by when no adapter understands it. */
import type { Protocol } from '../../types';
import { agUi, agUiThread } from './ag-ui';
import { aiSdk, aiSdkThread } from './ai-sdk';
import { anthropic } from './anthropic';
import { gemini } from './gemini';
import { geminiInteractions } from './gemini-interactions';
import { ollama } from './ollama';
import { openAiChat } from './openai-chat';
import { openAiResponses } from './openai-responses';

export { failureOfBody } from './errors';

/** The first that recognises an event reads the response. `openAiChat` also takes any maker's error as a first event. */
export const PROTOCOLS: Protocol[] = [
  openAiChat,
  openAiResponses,
  anthropic,
  gemini,
  geminiInteractions,
  aiSdk,
  agUi,
  ollama,
];

/** The thread's id in a request's JSON, for the protocols that have one. */
export function threadOfRequest(request: unknown): string | undefined {
  return agUiThread(request) ?? aiSdkThread(request);
}
