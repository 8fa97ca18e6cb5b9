import type { StandInServer } from '../../standins/server';
import { Contestant, type Kind } from './contestant';

/** One line of the table. */
export interface Result {
  measure: string;
  none?: string;
  forwarder?: string;
  turnwatch: string;
  ratio?: number;
  /** Absent for a line that only explains another. */
  target?: { text: string; isMet: boolean };
}

export type Row = (bench: Bench) => Promise<Result[]>;

/** What a row measures with. Each row gets browsers of its own. */
export class Bench {
  private readonly launched: Contestant[] = [];

  constructor(
    readonly server: StandInServer,
    readonly isQuick: boolean,
  ) {}

  async launch(...kinds: Kind[]): Promise<Contestant[]> {
    for (const kind of kinds) this.launched.push(await Contestant.launch(kind, this.server.port));
    return this.launched.slice(-kinds.length);
  }

  /**
   * Samples each subject in turn, starting each round with the next, so that drift in the machine falls on all alike.
   * A first round warms up and is dropped. Gives each subject's samples.
   */
  async interleave<Subject, Sample>(
    subjects: Subject[],
    rounds: number,
    sample: (subject: Subject) => Promise<Sample>,
    { warmUp = true } = {},
  ) {
    const samples = subjects.map((): Sample[] => []);
    const kept = this.isQuick ? Math.ceil(rounds / 4) : rounds;
    for (let round = warmUp ? 0 : 1; round <= kept; round++) {
      for (let turn = 0; turn < subjects.length; turn++) {
        const index = (round + turn) % subjects.length;
        const value = await sample(subjects[index]);
        if (round > 0) samples[index].push(value);
      }
    }
    return samples;
  }

  async close(): Promise<void> {
    await Promise.all(this.launched.splice(0).map((contestant) => contestant.quit()));
  }
}
