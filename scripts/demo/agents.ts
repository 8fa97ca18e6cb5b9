/** Stand-in agents, which the real companion reads in a throwaway home. */
import type { State } from '../../lib/model/vocabulary';
import { type CompanionStage, connectCompanion } from '../../test/companion/browser';
import { StandInAgent } from '../../test/companion/stand-in-agent';

interface AgentStop {
  name: string;
  project: string;
  state: State;
  act(agent: StandInAgent): void;
}

const STOPS: AgentStop[] = [
  { name: 'Speed up the test suite', project: 'billing', state: 'completed', act: (agent) => agent.finish() },
  {
    name: 'Migrate the database',
    project: 'storefront',
    state: 'waiting_for_user',
    act: (agent) => agent.askPermission(),
  },
];

/** Yields once each session is in its state. */
export async function* tourOfAgents(stage: CompanionStage): AsyncGenerator<AgentStop> {
  await connectCompanion(stage);
  for (const stop of STOPS) {
    const agent = new StandInAgent(stage.home, stop.name, stop.project);
    agent.send();
    await stage.turnwatch.expectRow({ threadId: agent.id, state: 'running' }, { timeout: 30_000 });
    stop.act(agent);
    await stage.turnwatch.expectRow({ threadId: agent.id, state: stop.state }, { timeout: 30_000 });
    yield stop;
  }
}
