import { dig, listAt, textAt } from '../shared/json';
import type { Adapter, Exchange, ResponseReader, Traffic } from '../types';
import { readCompletion } from './completion';
import { markers } from './markers';
import { llamacpp } from './site';
import { ToolLoops } from './tool-loop';

/** The cache warm-up and the making of a title go to the chat's own address. */
function isHousekeeping(request: unknown): boolean {
  if (dig(request, 'stream') === false || dig(request, 'n_predict') === 0) return true;
  // A user can switch thinking off as well, but a chat's request also asks for timings.
  const isBare = listAt(request, 'messages').length === 1 && dig(request, 'timings_per_token') === undefined;
  return isBare && dig(request, 'chat_template_kwargs', 'enable_thinking') === false;
}

const adapter: Adapter = {
  site: llamacpp,
  markers,
  traffic(page): Traffic {
    const loops = new ToolLoops(() => llamacpp.locate(page.url()).threadId);

    /** No request or frame names its chat, so a new turn goes to the one shown. */
    function readChat(exchange: Exchange): ResponseReader | undefined {
      const request = exchange.body.json();
      if (isHousekeeping(request)) return undefined;
      const last = listAt(request, 'messages').at(-1);
      const resumed = dig(last, 'role') === 'tool' ? loops.resume(textAt(last, 'tool_call_id')) : undefined;
      const turn = resumed?.via(exchange) ?? exchange.turn();
      if (resumed) {
        turn.progress('streaming');
      } else {
        loops.abandon(turn.threadId);
        turn.send();
      }
      return readCompletion(exchange, turn, (calls) => loops.begin(turn, calls));
    }

    return {
      routes: [
        { method: 'POST', path: /\/v1\/chat\/completions$/, read: readChat },
        { method: 'GET', path: /\/tools$/, read: () => loops.readToolList() },
        { method: 'POST', path: /\/tools$/, read: (exchange) => loops.readToolCall(exchange) },
      ],
      unloading: () => loops.withdrawCards(),
    };
  },
};

export default adapter;
