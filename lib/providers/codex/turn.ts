/** Makes one turn of a root thread's and its sub-agents'. Codex ends the root's turn without waiting for them. */
import type { AgentTurn } from '../shared/agent/types';
import { STOPPED } from '../shared/outcome';

export interface ThreadTurn extends AgentTurn {
  /** When it was last seen waiting for the user. */
  waitingAt?: number;
}

function lastEventAt({ end, activity }: AgentTurn): number {
  return end?.at ?? activity.at;
}

/** `subAgents` has the newest turn of each. */
export function joinTurns(root: AgentTurn, subAgents: ThreadTurn[]): AgentTurn {
  const working = subAgents.filter((turn) => !turn.end);
  const asks = [root, ...working].flatMap((turn) => turn.asks);
  const at = Math.max(root.activity.at, ...subAgents.map((turn) => turn.activity.at));
  const { end } = root;
  if (!end) return { ...root, asks, activity: { ...root.activity, at } };

  const activity = { at, detail: 'background' } as const;
  if (end.outcome?.kind === 'completed') {
    if (working.length > 0) return { ...root, asks, activity, end: undefined };
    const later = subAgents.flatMap((turn) => (turn.end && turn.end.at > end.at ? [turn.end] : []));
    const last = later.toSorted((a, b) => a.at - b.at).at(-1);
    // The root has replied already, so it will not make up for a sub-agent that fails.
    const failure = later.find(({ outcome }) => outcome?.kind === 'failed');
    return last ? { ...root, end: { ...(failure ?? last), at: last.at } } : root;
  }

  // A stop or a failure is final, and would hide an ask. So a sub-agent that asks after it gets a turn of its own.
  const askedAfter = subAgents.filter((turn) => (turn.waitingAt ?? 0) > end.at);
  if (askedAfter.length === 0) return root;
  const isOver = askedAfter.every((turn) => turn.end);
  const quietEnd = isOver ? { at: Math.max(end.at, ...askedAfter.map(lastEventAt)), outcome: STOPPED } : undefined;
  return { ids: [`after-${root.ids[0]}`], source: 'record', startedAt: end.at, asks, activity, end: quietEnd };
}
