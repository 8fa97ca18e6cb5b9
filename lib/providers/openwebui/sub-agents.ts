import { BoundedMap, MAX_LIVE_TURNS } from '../shared/bounded';

interface SubAgent {
  parentChatId: string | undefined;
  /** Its parent's reply does not wait for it. Its result starts another reply in the parent's chat. */
  isBackground: boolean;
  /** `unconfirmed`: known only from history, or not heard from since the socket closed. */
  state: 'unconfirmed' | 'working' | 'finished' | 'reported';
}

/** Each sub-agent works in a chat of its own, which must never get a row. Its events do not name its parent. */
export class SubAgents {
  readonly #byChat = new BoundedMap<string, SubAgent>(MAX_LIVE_TURNS, { isLive: ({ state }) => state === 'working' });
  /** The chat that last called for a sub-agent. A foreground one that is new is taken to be its. */
  lastDelegator: string | undefined;

  has(chatId: string): boolean {
    return this.#byChat.has(chatId);
  }

  parentOf(chatId: string): string | undefined {
    return this.#byChat.get(chatId)?.parentChatId;
  }

  onDispatched(chatId: string, parentChatId: string, state: 'working' | 'unconfirmed'): void {
    this.#byChat.set(chatId, { state, ...this.#byChat.get(chatId), parentChatId, isBackground: true });
  }

  onEvent(chatId: string, isEnd: boolean): void {
    const known = this.#byChat.get(chatId) ?? {
      parentChatId: this.lastDelegator,
      isBackground: false,
      state: 'working',
    };
    if (known.state === 'finished' || known.state === 'reported') return;
    this.#byChat.set(chatId, { ...known, state: isEnd ? 'finished' : 'working' });
  }

  /** The server has started a reply in this chat, to the results that were due. */
  onReport(parentChatId: string): void {
    for (const each of this.#backgroundOf(parentChatId)) if (each.state === 'finished') each.state = 'reported';
  }

  /** The server may have restarted, which ends them all with no event. */
  onSocketClosed(): void {
    for (const each of this.#byChat.values()) if (each.state === 'working') each.state = 'unconfirmed';
  }

  /** What a chat's turn still waits for once its replies have ended. */
  awaitedBy(parentChatId: string | undefined): 'work' | 'report' | undefined {
    const states = this.#backgroundOf(parentChatId).map(({ state }) => state);
    if (states.includes('working')) return 'work';
    return states.includes('finished') ? 'report' : undefined;
  }

  #backgroundOf(parentChatId: string | undefined): SubAgent[] {
    return [...this.#byChat.values()].filter((each) => each.isBackground && each.parentChatId === parentChatId);
  }
}
