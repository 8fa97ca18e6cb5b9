/** Chats on a stand-in site, for tests that are about the browser rather than the site. */
import { startTurn } from '../../standins/chat/user';
import { ChatGptStandIn } from '../../standins/chatgpt/site';
import type { Stage } from './player';

export function chatsOn({ turnwatch, server }: Stage) {
  const site = new ChatGptStandIn();
  server.mount(site);

  /** Sends a prompt in a tab, and returns once its turn is seen running, with the tab hidden unless `inFront`. */
  async function send(page, { inFront = false, prompt = 'Hi' } = {}) {
    await turnwatch.show(page);
    const turn = await startTurn(site, page, prompt);
    turn.text('Working. ');
    const { threadId } = turn;
    await turnwatch.expectRow({ threadId, state: 'running' });
    if (!inFront) await turnwatch.hide(page);
    const becomes = (state, details = {}) => turnwatch.expectRow({ threadId, state, ...details });
    return { page, turn, threadId, becomes };
  }

  const start = async (options?) => send(await turnwatch.open(site.preload(2)), options);

  async function finished() {
    const chat = await start();
    chat.turn.finish();
    await chat.becomes('completed');
    return chat;
  }

  return { site, send, start, finished };
}
