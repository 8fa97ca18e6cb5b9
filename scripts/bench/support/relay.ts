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

  /** Gives the milliseconds until the batches were acknowledged, one after another, which is after their commit. */
  send(...batches: object[][]): Promise<number> {
    const messages = batches.map((signals) => ({
      type: 'relay',
      document: 'bench',
      sequence: ++this.sequence,
      signals,
      inputAt: null,
      online: true,
    }));
    return this.control.evaluate(async (messages) => {
      const [tab] = await chrome.tabs.query({ url: 'https://chatgpt.com/*' });
      const func = async (text: string) => {
        const messages = JSON.parse(text);
        const start = performance.now();
        for (const message of messages) if (!(await chrome.runtime.sendMessage(message))?.provider) return null;
        return performance.now() - start;
      };
      // As text, since the browser drops nulls from a script's arguments.
      const [injection] = await chrome.scripting.executeScript({
        target: { tabId: Number(tab?.id) },
        func,
        args: [JSON.stringify(messages)],
      });
      if (!injection?.result) throw new Error('The batch was refused');
      return injection.result;
    }, messages);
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
