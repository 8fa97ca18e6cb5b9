/** Joins the registry, which is prompt but knows no outcome, with the transcript, which lags it by up to a second. */
import type { System } from '../shared/agent/system';
import { startTurn } from '../shared/agent/turn';
import type { AgentAsk, AgentTurn, TurnEnd } from '../shared/agent/types';
import { COMPLETED, STOPPED } from '../shared/outcome';
import type { Entry } from './registry';
import type { Transcript } from './transcript';

/** After this long, what the transcript has not said it will not say. */
const TRANSCRIPT_LAG_MS = 2500;
/** How long an ask waits for the transcript to name its tool. */
const TOOL_NAME_WAIT_MS = 200;

export interface Sources {
  entry: Entry;
  transcript: Transcript;
  /** The sub-agents that are still at work. */
  subAgents: Transcript[];
}

export interface Reading {
  turn: AgentTurn | undefined;
  unreadable?: boolean;
}

/** With the process gone cleanly, the last reply is the end: `claude -p` writes no other. */
export function turnAfterExit({ turn, repliedAt, awaitsSubAgents }: Transcript, hasQuit: boolean): Reading {
  if (!turn || awaitsSubAgents) return { turn: turn && { ...turn, end: undefined } };
  const end = hasQuit && repliedAt !== undefined ? { at: repliedAt, outcome: COMPLETED } : undefined;
  return { turn: { ...turn, end: turn.end ?? end } };
}

function asksOf(system: System, { entry, transcript, subAgents }: Sources): AgentAsk[] {
  const { status, statusAt } = entry;
  if (status !== 'permission' && status !== 'question') return [];
  const [tool] = [...subAgents, transcript].flatMap((each) => [...each.pendingTools.values()]);
  if (tool === undefined && !system.hasPassed(statusAt + TOOL_NAME_WAIT_MS)) return [];
  return [{ id: `ask-${statusAt}`, reason: status, at: statusAt, tool }];
}

/** Busy after an end is a queued prompt or a sub-agent; or else a command such as `/compact`, which is no turn. */
function endWhileBusy(system: System, { entry, transcript, subAgents }: Sources): TurnEnd | undefined {
  const end = transcript.turn?.end;
  if (!end || transcript.awaitsSubAgents || subAgents.length > 0) return undefined;
  const hasMovedOn = entry.statusAt > end.at || end.outcome?.kind !== 'completed';
  return hasMovedOn && system.hasPassed(end.at + TRANSCRIPT_LAG_MS) ? end : undefined;
}

/** The registry is also idle for a moment before a turn, even one that a queued prompt or a sub-agent's end starts. */
function endWhileIdle(system: System, { entry, transcript }: Sources, turn: AgentTurn): TurnEnd | undefined {
  const { awaitsSubAgents, repliedAt, hasOutput } = transcript;
  if (turn.end && !awaitsSubAgents) {
    const mayGoOn = transcript.expectsPrompt && turn.end.outcome?.kind === 'completed';
    return mayGoOn && !system.hasPassed(turn.end.at + TRANSCRIPT_LAG_MS) ? undefined : turn.end;
  }
  const at = Math.max(entry.statusAt, turn.activity.at);
  if (!system.hasPassed(at + TRANSCRIPT_LAG_MS)) return undefined;
  if (awaitsSubAgents) return { at, outcome: undefined };
  if (repliedAt !== undefined) return { at, outcome: COMPLETED };
  // Esc before any output leaves no record.
  return { at, outcome: hasOutput ? undefined : STOPPED };
}

function activityOf({ entry, transcript, subAgents }: Sources, turn: AgentTurn): AgentTurn['activity'] {
  const times = subAgents.map((subAgent) => subAgent.turn?.activity.at ?? 0);
  const at = Math.max(turn.activity.at, ...times, entry.status === 'busy' ? entry.statusAt : 0);
  return transcript.awaitsSubAgents ? { at, phase: 'background', detail: 'background' } : { ...turn.activity, at };
}

/** A prompt that the transcript never told of. The registry still tells its asks, but not how it ends. */
function turnFromRegistry(system: System, sources: Sources, promptedAt: number): Reading {
  const turn = { ...startTurn(`prompt-${promptedAt}`, promptedAt, 'record'), asks: asksOf(system, sources) };
  return { turn, unreadable: sources.entry.status === 'idle' || sources.entry.status === undefined };
}

/** Undefined while the transcript has yet to tell of a new prompt. */
export function turnOfLiveSession(system: System, sources: Sources): Reading | undefined {
  const { entry, transcript } = sources;
  const { turn } = transcript;
  const { promptedAt = 0, status } = entry;
  if (promptedAt > transcript.lastRecordAt && (!turn || turn.end)) {
    return system.hasPassed(promptedAt + TRANSCRIPT_LAG_MS) ? turnFromRegistry(system, sources, promptedAt) : undefined;
  }
  if (!turn || status === undefined) return { turn, unreadable: status === undefined };
  const end = status === 'idle' ? endWhileIdle(system, sources, turn) : endWhileBusy(system, sources);
  return { turn: { ...turn, end, activity: activityOf(sources, turn), asks: asksOf(system, sources) } };
}
