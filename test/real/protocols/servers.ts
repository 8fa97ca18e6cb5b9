/** The server's side of a call: by the maker's own encoder where there is one, else by the fixtures of `npm test`. */
import type { ServerResponse } from 'node:http';
import { type Ending, TOOL, WIRES } from '../../providers/generic/protocols/wire';
import { SECRET } from '../../support/scenario';
import { importFromMaker, type ProtocolName } from './makers';

/** Starts a reply, and returns the way to end it. */
export type BeginReply = (response: ServerResponse) => (ending: Ending) => void;

function fromFixtures(protocol: ProtocolName, encode = WIRES[protocol].encode): BeginReply {
  const { contentType, opening, endings } = WIRES[protocol];
  const text = (events) => events.map((event) => encode(event)).join('');
  return (response) => {
    response.writeHead(200, { 'content-type': contentType }).write(text(opening));
    return (ending) => response.end(text(endings[ending]));
  };
}

async function fromAgUiEncoder(): Promise<BeginReply> {
  const encoder = new (await importFromMaker('ag-ui', '@ag-ui/encoder')).EventEncoder();
  return fromFixtures('ag-ui', (event) => encoder.encode(event));
}

/** `streamText` over a model that the test plays. The page runs one tool, and the other needs the user's approval. */
async function fromStreamText(): Promise<BeginReply> {
  const ai = await importFromMaker('ai-sdk', 'ai');
  const { MockLanguageModelV4 } = await importFromMaker('ai-sdk', 'ai/test');
  const inputSchema = ai.jsonSchema({ type: 'object' });
  const tools = { locate: { inputSchema }, [TOOL]: { inputSchema, execute: () => SECRET } };
  const finish = (unified) => ({
    type: 'finish',
    finishReason: { unified },
    usage: { inputTokens: {}, outputTokens: {} },
  });
  const call = (toolName) => [
    { type: 'tool-call', toolCallId: crypto.randomUUID(), toolName, input: '{}' },
    finish('tool-calls'),
  ];

  return (response) => {
    const { readable, writable } = new TransformStream();
    const parts = writable.getWriter();
    const write = (...all) => Promise.allSettled(all.map((part) => parts.write(part)));
    const model = new MockLanguageModelV4({ doStream: async () => ({ stream: readable }) });
    const { stream } = ai.streamText({
      model,
      prompt: SECRET,
      tools,
      toolApproval: { [TOOL]: 'user-approval' },
      onError() {},
    });
    ai.pipeUIMessageStreamToResponse({ response, stream: ai.toUIMessageStream({ stream }) });
    void write({ type: 'text-start', id: 't' }, { type: 'text-delta', id: 't', delta: SECRET });
    return (ending) => {
      const error = [{ type: 'error', error: new Error(SECRET) }];
      const last = {
        stop: [finish('stop')],
        limit: [finish('length')],
        tools: call('locate'),
        approval: call(TOOL),
        error,
      };
      void write({ type: 'text-end', id: 't' }, ...last[ending]).then(() => parts.close().catch(() => {}));
    };
  };
}

export async function replierFor(protocol: ProtocolName): Promise<BeginReply> {
  if (protocol === 'ai-sdk') return fromStreamText();
  return protocol === 'ag-ui' ? fromAgUiEncoder() : fromFixtures(protocol);
}
