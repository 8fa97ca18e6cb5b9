/** What an agent's hook runs. It must never disturb the agent, so it prints nothing and always exits with 0. */
import { dataPaths, thisMachine } from '../machine';
import { recordHook } from '../watch/events';

/** For a caller that never closes its end of the pipe. */
const INPUT_TIMEOUT_MS = 2000;

export async function hook(provider = ''): Promise<void> {
  setTimeout(() => process.exit(0), INPUT_TIMEOUT_MS).unref();
  try {
    let input = '';
    for await (const chunk of process.stdin.setEncoding('utf8')) input += chunk;
    recordHook(dataPaths(thisMachine()).events, provider, input);
  } catch {
    // An agent would show any complaint to its user at every event. `turnwatch doctor` finds the fault instead.
  }
}
