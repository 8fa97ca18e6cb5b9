/** How an extension page talks to the background. */
import browser from 'webextension-polyfill';
import { type Answer, CHANGES_CHANNEL, type Refusal, type Request } from './requests';

/** The background understood the request and said no, as opposed to not answering. */
export class RefusedError extends Error {}

export async function send<Sent extends Request>(request: Sent): Promise<Answer<Sent['type']>> {
  const answer: Answer<Sent['type']> | Refusal | undefined = await browser.runtime.sendMessage(request);
  if (!answer) throw new Error(`No answer to ${request.type}`);
  if ('error' in answer) throw new RefusedError(answer.error);
  return answer;
}

/**
 * Sends a request now and after every change, until the returned function is called. One is in flight at a time, so
 * answers arrive in order and a burst of changes costs two requests.
 */
export function follow<Sent extends Request>(
  request: Sent,
  onAnswer: (answer: Answer<Sent['type']>) => void,
  onFailure: () => void,
): () => void {
  const changes = new BroadcastChannel(CHANGES_CHANNEL);
  let following = true;
  let fetching = false;
  let stale = false;

  async function refresh(): Promise<void> {
    stale = true;
    if (fetching) return;
    fetching = true;
    while (stale && following) {
      stale = false;
      await send(request).then(
        (answer) => following && onAnswer(answer),
        () => following && onFailure(),
      );
    }
    fetching = false;
  }

  changes.onmessage = refresh;
  void refresh();
  return () => {
    following = false;
    changes.close();
  };
}
