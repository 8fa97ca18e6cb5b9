/**
 * A scenario is a story told in a page's traffic. The same one is played in Node (`simulate.ts`), through the built
 * extension (`test/browser/support/player.ts`), and cut and re-split by the conformance suite. The tab is hidden.
 */
import type { Detail, Reason, State } from '../../lib/model/vocabulary';

/** Put this in every prompt, answer, tool input, error text and token of a fixture, and never in a title or an id. */
export const SECRET = 'CANARY-5ec2e7';

export type Body = string | Uint8Array;

/** `close`: the server ends it. `hold`: it stays open. `abort`: the page drops it. `reset`: a network error. */
export type Ending = 'close' | 'hold' | 'abort' | 'reset';

export interface HttpStep {
  http: {
    via?: 'fetch' | 'xhr' | 'eventsource';
    method: string;
    url: string;
    headers?: Record<string, string>;
    body?: Body;
  };
  /** Absent when the request is aborted or reset before any response. */
  response?: { status?: number; contentType: string; headers?: Record<string, string>; body: Body };
  ending: Ending;
  /** Lets a later `more` name this response. */
  name?: string;
}

/** More bytes on the named held response, or else on the latest. */
export interface MoreStep {
  more: Body;
  on?: string;
  ending: Ending;
}

/** Opens this socket or goes on with it. `out` is from the page. It stays open unless it has an ending. */
export interface SocketStep {
  socket: { url: string; frames: { dir: 'in' | 'out'; data: Body }[] };
  ending?: Ending;
}

export interface Expectation {
  /** The provider's thread id. Needed only where the story has several; otherwise there must be one row at most. */
  thread?: string;
  /** Null: no row, a tab's placeholder aside. Any state in a list will do. */
  state: State | null | (State | null)[];
  reason?: Reason | null;
  title?: string | null;
  resetAt?: number | null;
  detail?: Detail | null;
  project?: string | null;
  askingTool?: string | null;
  /** How the titles of the notifications since the last expectation start, in order. */
  alerts: ('Needs you' | 'Finished' | 'Blocked' | 'Went quiet' | 'Stalled' | 'Lost track')[];
}

export type Step =
  | HttpStep
  | MoreStep
  | SocketStep
  /** The page changes its address without loading. */
  | { navigate: string }
  | { reload: true }
  /** The user types into the composer and presses Enter, and the page empties it or removes it. */
  | { userSends: true | 'removed' }
  /** The user clicks something else, such as Stop. */
  | { userActs: true }
  /** The page's body becomes this HTML. Markers need a `wait` of 5 s to settle. */
  | { dom: string }
  /** Milliseconds pass. Node moves its clock; the browser plays only scenarios whose waits are short. */
  | { wait: number }
  | { expect: Expectation };

export interface Scenario {
  name: string;
  /** A self-hosted product's page is on `https://selfhosted.test`. */
  page: string;
  steps: Step[];
}

/** The default export of `test/providers/<id>/fixtures.ts`. */
export interface ProviderFixtures {
  scenarios: Scenario[];
  /** One for each transport that the site has. */
  plainTurns: PlainTurn[];
  /** For each name in `markers.selectors`: HTML that it matches, and a look-alike that it does not. */
  selectors: Record<string, { match: string; lookAlike: string }>;
}

/** A successful turn, in the parts that the conformance suite needs to cut, repeat and pad it. */
export interface PlainTurn {
  name: string;
  page: string;
  /** Whatever comes first, ending with the step that leaves the response or the socket open. */
  opening: Step[];
  /** The whole events that then arrive on it, in order. The turn is complete once the last has arrived, and no sooner. */
  events: Body[];
  /** What the site sends after that. */
  trailing?: Body[];
  /** The turn is complete only once the response has also closed. */
  endsOnClose?: boolean;
  /** Well-framed events of types and with fields that the site does not have today. */
  unknownEvents: Body[];
  /** Steps by which the site tells of this same turn again: a resume, a catch-up, a snapshot, history. */
  replay: Step[];
}
