/** An MCP server over streamable HTTP, whose one tool asks the user to fill in a form. */
import { createServer, type Server, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { SECRET } from '../../support/scenario';

interface RpcMessage {
  id?: number | string;
  method?: string;
  params?: { protocolVersion?: string };
}

const FORM = { message: SECRET, requestedSchema: { type: 'object', properties: { note: { type: 'string' } } } };

function send(response: ServerResponse, message: object): ServerResponse {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(`data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`);
  return response;
}

export function createMcpServer(): Server {
  let finishCall: (() => void) | undefined;
  return createServer(async (request, response) => {
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const { id, method, params } = (await json(request)) as RpcMessage;
    const answer = (result: object) => send(response, { id, result }).end();
    if (id === 'form') finishCall?.();
    if (id === undefined || !method) response.writeHead(202).end();
    else if (method === 'initialize') {
      const serverInfo = { name: 'forms', version: '1' };
      answer({ protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo });
    } else if (method === 'tools/list') {
      answer({ tools: [{ name: 'fill', description: 'Ask for a form', inputSchema: { type: 'object' } }] });
    } else if (method === 'tools/call') {
      finishCall = () => answer({ content: [{ type: 'text', text: SECRET }] });
      send(response, { id: 'form', method: 'elicitation/create', params: FORM });
    } else send(response, { id, error: { code: -32601, message: 'Method not found' } }).end();
  });
}
