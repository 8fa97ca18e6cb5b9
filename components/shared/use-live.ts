import { useLayoutEffect, useState } from 'preact/hooks';
import { follow } from '../../lib/messages/client';
import type { Answer, Request } from '../../lib/messages/requests';

interface Live<Value> {
  answer?: Value;
  /** The newest request went unanswered, so `answer` may be out of date. */
  failed: boolean;
}

/** The background's answer to a request, kept up to date. The request is fixed for the component's life. */
export function useLive<Sent extends Request>(request: Sent): Live<Answer<Sent['type']>> {
  const [live, setLive] = useState<Live<Answer<Sent['type']>>>({ failed: false });
  // A layout effect, so that the request does not wait for the first frame.
  useLayoutEffect(
    () =>
      follow(
        request,
        (answer) => setLive({ answer, failed: false }),
        () => setLive((last) => ({ ...last, failed: true })),
      ),
    [],
  );
  return live;
}
