/** The contract between an agent's folder and the companion. `system.ts` has what a reader may ask of the computer. */
import type { AskReason, Phase, WorkDetail } from '../../../model/vocabulary';
import type { Outcome } from '../../types';
import type { Environment, ProcessId, System } from './system';

/** What an agent is called, where it keeps its files, and what `connect` must add: `<name>/agent.ts`. */
export interface Agent {
  /** `provider` in every message. */
  id: string;
  name: string;
  kind: 'agent';
  mark: { text: string; color: string };
  /** The command that starts it. */
  program: string;
  /** The environment variables that move its folder. */
  variables: string[];
  /** Its own folder, which exists once it has run. */
  folder(home: string, env: Environment): string;
  /** The command that reopens a session, as a list of arguments. */
  resume(sessionId: string): string[];
  setup?: HookSetup | PluginSetup;
}

export interface HookSetup {
  kind: 'hooks';
  /** A JSON settings file with a `hooks` table. */
  file(home: string, env: Environment): string;
  /** By event name: the entry to append to that event's list. */
  entries(command: string): Record<string, object>;
  /** Says what in the file's content keeps the agent from running these hooks, if anything does. */
  obstacle(settings: unknown): string | undefined;
  /** What to keep of a hook's input, which holds the user's text. */
  pick(input: unknown): { session: string; cwd: string | undefined; event: object } | undefined;
}

export interface PluginSetup {
  kind: 'plugin';
  file(home: string, env: Environment): string;
  source(eventsFolder: string): string;
}

/**
 * Finds an agent's sessions. It is called again whenever something that it read has changed, and returns those that
 * are alive, have changed, or are in `system.tracked`.
 */
export type SessionReader = (system: System) => FoundSession[];

export interface FoundSession {
  id: string;
  /** Called apart for each session, so that a fault in one costs no other. Undefined while it is too early to say. */
  read(): SessionState | undefined;
}

export interface SessionState {
  cwd: string | undefined;
  title: string | undefined;
  /** `quit`: it was closed in good order. `crashed`: it is gone, and nothing says so. */
  life: 'alive' | 'quit' | 'crashed';
  /** The newest turn. */
  turn: AgentTurn | undefined;
  /** Its records are not understood, so nothing is known beyond `turn`. */
  unreadable?: boolean;
  /** The process that sits in its terminal. */
  process?: ProcessId;
  /** Its terminal's variables, where a hook noted them. */
  terminal?: Environment;
  /** Searches for the terminal's process, where another process runs the turns. */
  findClient?(): ProcessId | undefined;
}

/** How a turn stands. Its ids and times come from the agent's records, so every reading of them gives the same. */
export interface AgentTurn {
  /** The first names the turn. */
  ids: string[];
  /** `file`: its newest record had no usable time, and is dated by the file. */
  source: 'hook' | 'record' | 'file';
  startedAt: number;
  activity: { at: number; phase?: Phase; detail?: WorkDetail };
  /** The open ones. */
  asks: AgentAsk[];
  end?: TurnEnd;
  /** It was still open when the user resumed the session in another process. */
  cutOff?: boolean;
}

export interface AgentAsk {
  /** Absent where the agent gives nothing that a second reading would name the same way. */
  id?: string;
  reason: AskReason;
  at: number;
  tool?: string;
  holdMs?: number;
}

export interface TurnEnd {
  at: number;
  /** Absent when nothing says how it ended. */
  outcome: Outcome | undefined;
}
