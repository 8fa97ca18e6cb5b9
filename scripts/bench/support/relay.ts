import type { Contestant } from './contestant';
import type { Target } from './devtools';

/** Speaks to the background as a provider tab's relay does, to make more turns than a page is allowed to. */
export class ScriptedRelay {
  private sequence = 0;

  private constructor(readonly control: Target) {}

  static async open(browser: Contestant): Promise<ScriptedRelay> {
    await browser.open('https://chatgpt.com/', { hidden: true });
    return new ScriptedRelay(await browser.openControl());
  }

  /** Gives the milliseconds until the batch was acknowledged, which is after its commit. */
  send(signals: object[]): Promise<number> {
    const message = {
      type: 'relay',
      document: 'bench',
      sequence: ++this.sequence,
      signals,
      inputAt: null,
      online: true,
    };
    return this.control.evaluate(async (message) => {
      const [tab] = await chrome.tabs.query({ url: 'https://chatgpt.com/*' });
      const func = async (text: string) => {
        const message = JSON.parse(text);
        const start = performance.now();
        const orders = await chrome.runtime.sendMessage(message);
        return orders?.provider && performance.now() - start;
      };
      // As text, since the browser drops nulls from a script's arguments.
      const [injection] = await chrome.scripting.executeScript({
        target: { tabId: Number(tab?.id) },
        func,
        args: [JSON.stringify(message)],
      });
      if (!injection?.result) throw new Error('The batch was refused');
      return injection.result;
    }, message);
  }
}

/** The signals that begin a turn, and those that end it. */
export function turnOn(thread: string, id: string, at = Date.now()) {
  const about = { thread, ids: [id], source: 'wire', at };
  return {
    start: [
      { kind: 'send', phase: 'streaming', ...about },
      { kind: 'progress', phase: 'streaming', ...about },
      { kind: 'describe', thread, path: `/c/${thread}`, title: `A chat about ${thread}` },
    ],
    end: [{ kind: 'complete', ...about }],
  };
}
