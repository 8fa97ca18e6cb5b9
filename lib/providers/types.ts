import type { AskReason, FailureReason, Phase, ProviderKind } from '../model/vocabulary';
import type { Sink } from '../wire/sink';

/** Where a site lives and how its addresses work: `<name>/site.ts`, listed in the registry. */
export interface Site {
  /** The folder's name, and `provider` in every message. */
  id: string;
  name: string;
  kind: ProviderKind;
  /** One or two letters on a colour dark enough for white text. */
  mark: { text: string; color: string };
  /** Host names served over HTTPS. Only a hosted site has any. */
  hosts: string[];
  /** For a self-hosted product: any one of these in a tab identifies it. */
  signs?: Sign[];
  locate(url: URL): Place;
  /** The path that opens a thread, given the page's address, whose account or path prefix it keeps. */
  threadPath(threadId: string, page: URL): string;
  /** The account prefix of an address that has one, such as `u/1`. */
  account?(url: URL): string | null;
  /** A name for threads of another product on the same site. */
  productName?(threadId: string): string | null;
  /** The thread is a server's own work, which goes on when its tab closes. */
  outlivesTab?(threadId: string): boolean;
  /** The thread's title within `document.title`, or null when that is only the site's name. */
  title(documentTitle: string): string | null;
}

export type Sign = { selector: string } | { requestPath: string } | { storageKeyPrefix: string } | { global: string };

export interface Place {
  /** The provider's id of the thread at this address; null on a new chat or any other page. */
  threadId: string | null;
  /** The address holds a stand-in id while a new chat waits for its real one. */
  provisional?: boolean;
  /** A temporary chat, whose title is never kept. */
  temporary?: boolean;
}

/** What runs in a site's tabs: the default export of `<name>/adapter.ts`. */
export interface Adapter {
  site: Site;
  /** Called once for each document, so state shared between requests lives in its closure. */
  traffic(page: Page): Traffic;
  markers?: Markers;
}

export interface Page {
  url(): URL;
  /** A handle that no connection holds, for a turn that outlives its requests. Report with `turn.via(connection)`. */
  turn(threadId: string, ...ids: MaybeId[]): TurnHandle;
  /** Bookkeeping about a thread. It changes no state and makes no row. */
  describe(threadId: string, details: ThreadDetails): void;
}

export interface ThreadDetails {
  title?: string;
  /** The name of its project, repository or folder. It is kept like a title. */
  project?: string;
  temporary?: boolean;
  /** Overrides `Site.threadPath`, where only the traffic gives the address. A tab at this path shows the thread. */
  path?: string;
}

export interface Traffic {
  /** Fetch, XHR and EventSource alike. The first match wins; any other request is left untouched. */
  routes?: Route[];
  sockets?: SocketRoute[];
  /** The page is going away: the last chance to withdraw what lives in it alone. */
  unloading?(): void;
}

export interface Route {
  /** Any method when absent. */
  method?: 'GET' | 'POST';
  /** Tested against the pathname alone, on any host. Anchor it. */
  path: RegExp;
  /** Returning nothing leaves the response untouched. */
  read(exchange: Exchange): ResponseReader | undefined;
}

export interface SocketRoute {
  path: RegExp;
  read(socket: Connection): SocketReader | undefined;
}

/**
 * One request or socket. It holds each live turn that it reported as sent, busy, progressing or answered, until the
 * turn ends, is handed off or is released. If it closes while it is the tab's last holder, a break is reported for it.
 * Its handles can still report after that, but hold nothing. If a reader throws, reading stops and the turns it holds
 * become unknown.
 */
export interface Connection {
  url: URL;
  /** The groups that the route's `path` captured. */
  params: string[];
  /**
   * Live evidence. With no thread id it goes to the thread that the page showed when the request started (for a
   * socket: shows now), or to a provisional thread on a new chat. Keep the handle for as long as the turn lasts.
   */
  turn(threadId?: string | null, ...ids: MaybeId[]): TurnHandle;
  /** Live evidence about a new chat that has no id yet, whatever the page shows. */
  newChat(...ids: MaybeId[]): TurnHandle;
  /** Evidence from history, a list or a status poll. Always give the turn's ids if the record has any. */
  record(threadId: string, ...ids: MaybeId[]): TurnHandle;
  /**
   * An end from a list or an account-wide stream, which names no turn. It counts only for a turn that no tab carries,
   * and with `handOffId` only if that was the turn's last hand-off. It makes no row.
   */
  unwatched(threadId: string, handOffId?: string): TurnHandle;
  /** Notes the shape (never the content) of an event that was not understood, for the diagnostic report. */
  unrecognised(event: unknown): void;
}

export interface Exchange extends Connection {
  method: string;
  /** The request's body: empty when it had none, or one that cannot be read. */
  body: { bytes(): Uint8Array; text(): string; json(): unknown };
}

export interface ResponseHead {
  status: number;
  /** Lower case, without parameters; empty when absent. */
  contentType: string;
  header(name: string): string | null;
}

/** `ended`: read to its end, or closed cleanly. `aborted`: the page dropped it. `failed`: a network error. */
export type Closure = 'ended' | 'aborted' | 'failed';

export interface ResponseReader {
  /** Returning nothing leaves the body untouched, and counts as `ended`. */
  response?(head: ResponseHead): Sink | undefined;
  /** Called once, after the sink's `end`, and also when no response came. Not called when the page unloads. */
  closed?(how: Closure): void;
}

export interface SocketReader {
  sent?(data: string | Uint8Array): void;
  received?(data: string | Uint8Array): void;
  closed?(how: Closure): void;
}

/** Anything but a number or a short string free of spaces is dropped, so parsed values can be passed as they are. */
export type MaybeId = unknown;

/**
 * What a turn is doing. A phase sets how long it may stay silent. The other three are the phase `thinking`, with a
 * detail for the user to see.
 */
export type Activity = Phase | 'reasoning' | 'using_tools' | 'retrying';

/**
 * Reports on one turn. Every report carries all the ids that the handle has gathered, and goes to the newest turn that
 * claimed any of them; with no ids, to the current turn. Unknown ids on `busy`, `progress`, `handOff` or `ask` join the
 * open turn, or open a new one after an end. Unknown ids on `complete`, `fail` or `stop` end nothing, so report work
 * under an id before ending it. Calls are cheap and repeats harmless: progress is coalesced before it leaves the tab.
 */
export interface TurnHandle {
  /** The provider's thread id, or null while the thread is provisional. */
  readonly threadId: string | null;
  /** The ids that the adapter has given it. */
  readonly ids: readonly string[];
  /** The same turn as reported by another connection, which then holds it too. They share their thread and ids. */
  via(connection: Connection): TurnHandle;
  /** The same turn as told by a record that this connection loaded. */
  recordVia(connection: Connection): TurnHandle;
  /** Gives the thread its real id. A provisional thread merges into it. */
  identify(threadId: MaybeId): void;
  alias(...ids: MaybeId[]): void;
  describe(details: ThreadDetails): void;
  /** Dates a record by the provider's own time, in epoch ms. */
  dated(occurredAt: number | undefined): TurnHandle;

  /** A send, retry or continue: always a new turn, which takes this handle's ids from any older one. */
  send(activity?: Activity): void;
  /**
   * A turn is open (a status, a poll, a reconnect, a replay). It cancels a grace and moves no activity time.
   * After an end it opens a new turn if it has new ids, or is live and has none.
   */
  busy(activity?: Activity): void;
  /** Real work. Give `position` where events have a number that grows through the turn and survives a replay. */
  progress(activity?: Activity, position?: number): void;
  /** The turn goes on by another channel or as a job. Each `id` counts once, and even reopens a completed turn. */
  handOff(id: string, phase: Phase): void;
  /** This connection's close says nothing about the turn: its events come by another. Call it after `send`. */
  release(): void;

  ask(reason: AskReason, options?: AskOptions): void;
  /** Closes that ask, or every ask when called with no argument. A turn that had ended on it runs again. */
  answer(askId?: MaybeId): void;
  /** A snapshot of the open asks: any other is closed. */
  asksListed(openIds: MaybeId[]): void;

  /** Reports how the turn ended. `complete`, `fail` and `stop` are short for it, where the outcome is a constant. */
  end(outcome: Outcome): void;
  /** A terminal event. It closes no ask. `holdMs` delays the alert, for a site that is known to take it back. */
  complete(options?: { holdMs?: number; truncated?: boolean }): void;
  /** `graceMs` keeps the turn running while the page may retry by itself. `resetAt` is in epoch ms. */
  fail(reason: FailureReason, options?: { resetAt?: number; graceMs?: number }): void;
  /** The user's Stop. */
  stop(): void;
  /** No turn is open, and nothing says how the last one ended. A running turn becomes unknown after the grace. */
  idle(): void;
  /** A break that the automatic one would misname (`left`) or give too little time (`graceMs`). */
  broke(cause: 'closed' | 'network' | 'left' | 'over_limit', options?: { graceMs?: number }): void;
}

/** How a turn ended. `shared/outcome.ts` makes them. */
export type Outcome =
  | { kind: 'completed'; holdMs?: number; truncated?: boolean }
  /** The reply ended on an ask, such as a Continue button, whose answer will be a new send. */
  | { kind: 'asking'; reason: AskReason; id?: MaybeId; tool?: unknown }
  | { kind: 'stopped' }
  | Failure;

export interface Failure {
  kind: 'failed';
  reason: FailureReason;
  /** When a limit is lifted, in epoch ms. */
  resetAt?: number;
  /** Keeps the turn running while the page may retry by itself. */
  graceMs?: number;
}

export interface AskOptions {
  /** Without an id, later progress closes the ask. A closed id stays closed for its turn. */
  id?: MaybeId;
  /** The site cannot go on while it asks, so new work is the answer. */
  closesOnWork?: boolean;
  /** When the site goes on unanswered, in epoch ms. */
  expiresAt?: number;
  /** Delays the alert, for a site that may answer by itself. */
  holdMs?: number;
  /** The name of the tool that asks, never its input. It is kept like a title. */
  tool?: unknown;
  /** False for an ask in a record that came after the page had loaded, which makes it news rather than history. */
  atLoad?: boolean;
}

/** A standard stream format, recognised by its content on any site. */
export interface Protocol {
  /** `event` is parsed JSON, or the text of an event that is not JSON. */
  recognises(event: unknown): boolean;
  /** Reads one call of a model, from the event that was recognised. `request` is the request's JSON, if any. */
  read(reply: ProtocolReply, request: unknown): ProtocolReader;
}

export interface ProtocolReader {
  event(event: unknown): void;
  /** The body was read to its end. */
  ended?(): void;
}

/** One call ends with `end` or with `callsTools`. If it closes with neither, it has no result. */
export interface ProtocolReply extends Pick<TurnHandle, 'identify' | 'progress' | 'end'> {
  /** The model asked for tools, so the turn goes on in another call. */
  callsTools(): void;
}

/** Page markers. `read` is a pure look at the DOM; settling and every decision happen elsewhere. */
export interface Markers {
  /** Every selector that `read` uses, by name. Each has a fixture that it matches and a look-alike that it does not. */
  selectors: Record<string, string>;
  /** A click inside this is the user's Stop. */
  stopControl?: string;
  read(document: Document): Reading;
}

export interface Reading {
  /** The newest reply, by id or else by element. The fields below speak of it alone. */
  turn: string | Element | null;
  running: boolean;
  /** A positive end marker, not the mere absence of a running one. */
  ended: boolean;
  /** The composer is recognised, so that "not running" means idle rather than unreadable. */
  composer: boolean;
  stopped?: boolean;
  ask?: AskReason | null;
  failure?: FailureReason | null;
}
