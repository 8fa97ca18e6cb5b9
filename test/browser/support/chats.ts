/** Chats on the stand-in sites, for tests that are about the browser or the views rather than a site. */
import type { Page } from '@playwright/test';
import type { Row } from '../../../lib/messages/views';
import type { State } from '../../../lib/model/vocabulary';
import type { StandInTurn } from '../../standins/chat/turn';
import { startTurn } from '../../standins/chat/user';
import { ChatGptStandIn } from '../../standins/chatgpt/site';
import { ClaudeStandIn } from '../../standins/claude/site';
import type { Stage } from './player';

interface ChatOptions {
  on?: 'chatgpt' | 'claude';
  /** Starts a new chat, with this as its prompt and title. Without it, the turn continues a stored ChatGPT chat. */
  title?: string;
  prompt?: string;
  inFront?: boolean;
}

export function chatsOn({ turnwatch, server }: Stage) {
  const sites = { chatgpt: new ChatGptStandIn(), claude: new ClaudeStandIn() };
  server.mount(sites.chatgpt);

  /** Sends a prompt in a tab, and returns once its turn is seen running, with the tab hidden unless `inFront`. */
  async function send(page: Page, { on = 'chatgpt', title, prompt = title ?? 'Hi', inFront }: ChatOptions = {}) {
    await turnwatch.show(page);
    const turn = await startTurn<StandInTurn>(sites[on], page, prompt);
    turn.text('Working. ');
    const { threadId } = turn;
    const becomes = (state: State, details?: Partial<Row>) => turnwatch.expectRow({ threadId, state, ...details });
    await becomes('running', title ? { title } : {});
    if (!inFront) await turnwatch.hide(page);
    return { page, turn, threadId, becomes };
  }

  async function start(options: ChatOptions = {}) {
    if (options.on === 'claude') server.mount(sites.claude);
    const url = options.title ? sites[options.on ?? 'chatgpt'].url : sites.chatgpt.preload(2);
    return send(await turnwatch.open(url), options);
  }

  async function finished(options?: ChatOptions) {
    const chat = await start(options);
    chat.turn.finish();
    await chat.becomes('completed');
    return chat;
  }

  return { site: sites.chatgpt, send, start, finished };
}
