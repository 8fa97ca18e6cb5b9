/** The channel between a page script and its relay. Only strings cross between the two worlds in every browser. */
export function tell(event: string, detail?: unknown): boolean {
  return document.dispatchEvent(new CustomEvent(event, { detail: JSON.stringify(detail ?? null), cancelable: true }));
}

export function listen(event: string, listener: (text: string, event: Event) => void, signal?: AbortSignal): void {
  const receive = (received: Event): void => {
    const { detail } = received as CustomEvent<unknown>;
    if (typeof detail === 'string') listener(detail, received);
  };
  document.addEventListener(event, receive, { signal });
}
