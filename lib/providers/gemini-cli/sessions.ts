/** Joins the hooks with the transcript, and with the signs that an ask was approved, of which neither tells. */
import { eventSessions } from '../shared/agent/event-log';
import type { System } from '../shared/agent/system';
import type { AgentAsk, AgentTurn, SessionReader, SessionState } from '../shared/agent/types';
import { Hooks } from './hooks';
import { Transcript } from './transcript';

/** How long an empty reply waits for the transcript to explain it. */
const TRANSCRIPT_LAG_MS = 2500;
/** The pane's title follows the state within a second on an idle computer. */
const TITLE_LAG_MS = 5000;
/** The hooks that tell of an ask are children too, and have started by then. */
const HOOKS_START_MS = 200;

/** When its pane is closed, the agent may be gone before its `SessionEnd` hook has written. */
const LAST_HOOK_MS = 2000;

/** When each open turn's process was first missed. */
const missedAt = new WeakMap<AgentTurn, number>();

function awaitsLastHook(system: System, turn: AgentTurn): boolean {
  const at = missedAt.get(turn) ?? system.now;
  missedAt.set(turn, at);
  return !system.hasPassed(at + LAST_HOOK_MS);
}

/** What has been seen of each open ask. */
const askProgress = new WeakMap<AgentAsk, 'asking' | 'answered'>();

const isUnanswered = (ask: AgentAsk): boolean => askProgress.get(ask) !== 'answered';

/** In tmux the pane's title tells. Elsewhere only a command that starts does. */
function isAnswered({ processes, now }: System, pid: number, ask: AgentAsk): boolean {
  if (askProgress.get(ask) === 'answered') return true;
  const title = processes.paneTitle(pid) ?? '';
  if (title.includes('Action Required')) {
    askProgress.set(ask, 'asking');
    return false;
  }
  const isWorking = title.includes('Working') && (askProgress.has(ask) || now > ask.at + TITLE_LAG_MS);
  const hasCommand = ask.reason === 'permission' && processes.hasChildSince(pid, ask.at + HOOKS_START_MS);
  if (isWorking || hasCommand) askProgress.set(ask, 'answered');
  return isWorking || hasCommand;
}

function withTranscript(system: System, state: SessionState, hooks: Hooks): SessionState {
  const log = hooks.transcript ? system.files.log(hooks.transcript, () => new Transcript()) : undefined;
  const { turn, process, life } = state;
  const title = log?.reader.title;
  if (!turn) return { ...state, title };
  const recorded = log?.reader.end;
  // `AfterAgent` also follows a failure. What is recorded after that hook belongs to a command, not to the turn.
  const endsTurn = recorded && recorded.at >= turn.startedAt && (!turn.end?.outcome || recorded.at <= turn.end.at);
  if (endsTurn) return { ...state, title, turn: { ...turn, asks: [], end: recorded } };

  if (turn.end && !turn.end.outcome && !system.hasPassed(turn.end.at + TRANSCRIPT_LAG_MS)) {
    return { ...state, title, turn: { ...turn, end: undefined }, life: 'alive' };
  }

  if (life === 'crashed' && !turn.end && !system.isCatchingUp && awaitsLastHook(system, turn)) {
    return { ...state, title, life: 'alive', turn: { ...turn, asks: turn.asks.filter(isUnanswered) } };
  }

  const isWaiting = (ask: AgentAsk): boolean => life !== 'alive' || !process || !isAnswered(system, process.pid, ask);
  const current: AgentTurn = { ...turn, asks: turn.asks.filter(isWaiting) };
  // Without its transcript, a turn that the user stopped would seem to run on.
  return { ...state, title, turn: current, unreadable: state.unreadable || (log?.unreadable && !turn.end) };
}

export const readGeminiSessions: SessionReader = (system) =>
  eventSessions(
    system,
    () => new Hooks(),
    (state, hooks) => withTranscript(system, state, hooks),
  );
