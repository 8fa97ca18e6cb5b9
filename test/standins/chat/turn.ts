export type StandInAsk = 'permission' | 'question';
export type StandInFailure = 'rate_limit' | 'auth' | 'provider';

/** The server's side of one turn on a stand-in chat site. Steps taken once it is over do nothing. */
export interface StandInTurn {
  readonly threadId: string;
  readonly prompt: string;
  /** The user pressed Stop, or a step ended the turn. */
  readonly over: boolean;

  /** One delta of the answer. */
  text(text: string): void;
  /** Reasoning that adds nothing to the answer. */
  think(): void;
  /** One tool call and its result. */
  tool(): void;
  /** A sign that the connection lives, and none of work. */
  keepAlive(): void;
  /** Closes the request, and sends the further steps by the site's other channel. */
  handOff(): void;
  /** Ends with an ask. The user's answer arrives as the site's next turn. */
  ask(kind: StandInAsk): void;
  /** Ends with an error inside a successful response. */
  fail(kind: StandInFailure): void;
  finish(): void;
  /** Closes the connection with no terminal event. */
  cut(): void;
}
