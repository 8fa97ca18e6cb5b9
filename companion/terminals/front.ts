/** Tells whether a pane is in front of the user. In doubt it is not, since that only costs a notification. */
import type { Terminal } from '../watch/terminal';
import { focusedKittyWindow, kittyWindowOf } from './kitty';
import type { RunProgram } from './run';
import { type Client, listClients, paneOf } from './tmux';

/** Where tmux does not know the focus, only input this recent shows that the user is there. */
const RECENT_INPUT_MS = 5000;

/** An older look at kitty cannot date a change of focus. */
const RECENT_LOOK_MS = 10_000;

function hasUser({ isFocused, inputAt }: Client): boolean {
  return isFocused ?? Date.now() - inputAt < RECENT_INPUT_MS;
}

interface KittyFocus {
  window: number | null | undefined;
  lookedAt: number;
  /** The user moved to this window at this time or later; 0 if it was merely found in front. */
  broughtAt: number;
}

/** kitty tells of no input, so the only sign of the user is a change of focus between two looks. By its address. */
const lastKittyFocus = new Map<string, KittyFocus>();

async function lookAtKitty(address: string): Promise<KittyFocus> {
  const window = await focusedKittyWindow(address);
  const lookedAt = Date.now();
  const last = lastKittyFocus.get(address);
  let broughtAt = 0;
  if (last?.window !== undefined && lookedAt - last.lookedAt < RECENT_LOOK_MS) {
    broughtAt = last.window === window ? last.broughtAt : last.lookedAt;
  }
  const focus = { window, lookedAt, broughtAt };
  lastKittyFocus.set(address, focus);
  return focus;
}

function onceEach<Answer>(ask: (address: string) => Answer): (address: string) => Answer {
  const answers = new Map<string, Answer>();
  return (address) => {
    const answer = answers.get(address) ?? ask(address);
    answers.set(address, answer);
    return answer;
  };
}

/** For each terminal: null unless it is in front, and otherwise when the user was last there, or 0. */
export function thereAt(terminals: Terminal[], run: RunProgram): Promise<(number | null)[]> {
  const clientsAt = onceEach((socket) => listClients(socket, run));
  const focusAt = onceEach(lookAtKitty);

  async function look(terminal: Terminal): Promise<number | null> {
    const pane = paneOf(terminal);
    if (pane)
      return (await clientsAt(pane.socket)).find((each) => each.pane === pane.id && hasUser(each))?.inputAt ?? null;
    const window = kittyWindowOf(terminal);
    if (!window) return null;
    const focus = await focusAt(window.address);
    return focus.window === window.id ? focus.broughtAt : null;
  }

  return Promise.all(terminals.map(look));
}
