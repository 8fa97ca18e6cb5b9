/** From the background to a relay: show this thread in your tab. The answer is whether it does. */
export interface GoToThread {
  type: 'go_to';
  url: string;
  threadId: string;
  /** Loading a new page here loses no turn. Otherwise only the page's own router may go there. */
  mayLoad: boolean;
  /** A frozen tab gets the message when it thaws, by when the thread has been opened elsewhere. */
  expiresAt: number;
}

export type Destination = Pick<GoToThread, 'url' | 'threadId' | 'mayLoad'>;
