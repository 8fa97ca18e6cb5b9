import { setTimeout as delay } from 'node:timers/promises';
import type { StandInTurn } from './turn';

const ANSWER =
  'This answer comes from a stand-in on your own computer. Put long, ask, fail, hang or cut in a prompt to see the other ways in which a turn can go.';
const WORD_MS = 60;
const STEP_MS = 2000;
const LONG_STEPS = 300;

const pause = (ms: number) => delay(ms, undefined, { ref: false });

async function speak(turn: StandInTurn, text: string) {
  for (const word of text.split(' ')) {
    if (turn.over) return;
    turn.text(`${word} `);
    await pause(WORD_MS);
  }
}

async function repeat(turn: StandInTurn, times: number, step: () => void) {
  for (let done = 0; done < times && !turn.over; done++) {
    step();
    await pause(STEP_MS);
  }
}

async function plain(turn: StandInTurn) {
  await speak(turn, ANSWER);
  turn.finish();
}

const SCRIPTS: Record<string, (turn: StandInTurn) => Promise<void>> = {
  async long(turn) {
    await repeat(turn, LONG_STEPS, () => turn.tool());
    await plain(turn);
  },
  async ask(turn) {
    await speak(turn, 'I need your permission for the next step.');
    turn.ask('permission');
  },
  async fail(turn) {
    await speak(turn, 'Let me look into');
    turn.fail('rate_limit');
  },
  async hang(turn) {
    await speak(turn, 'Let me look into');
    await repeat(turn, Number.POSITIVE_INFINITY, () => turn.keepAlive());
  },
  async cut(turn) {
    await speak(turn, 'Let me look into');
    turn.cut();
  },
};

/** Plays the script that the prompt names by a word, or else a plain answer. */
export function autoplay(turn: StandInTurn): Promise<void> {
  const words = turn.prompt.toLowerCase().split(/\W+/);
  const script = Object.entries(SCRIPTS).find(([name]) => words.includes(name))?.[1] ?? plain;
  return script(turn);
}
