import type { StandInServer } from '../../../test/standins/server';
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

/** One value for each member of a tuple. */
type Each<Tuple, Value> = { -readonly [Index in keyof Tuple]: Value };

/** What a row measures with. Each row gets browsers of its own. */
export class Bench {
  private readonly launched: Contestant[] = [];

  constructor(
    readonly server: StandInServer,
    readonly isQuick: boolean,
  ) {}

  async launch<Kinds extends Kind[]>(...kinds: Kinds): Promise<Each<Kinds, Contestant>> {
    for (const kind of kinds) this.launched.push(await Contestant.launch(kind, this.server.port));
    return this.launched.slice(-kinds.length) as Each<Kinds, Contestant>;
  }

  /**
   * Samples each subject in turn, starting each round with the next, so that drift in the machine falls on all alike.
   * A first round warms up and is dropped. Gives each subject's samples.
   */
  async interleave<const Subjects extends readonly unknown[], Sample>(
    subjects: Subjects,
    rounds: number,
    sample: (subject: Subjects[number]) => Promise<Sample>,
  ): Promise<Each<Subjects, Sample[]>> {
    const series = subjects.map((subject) => ({ subject, samples: [] as Sample[] }));
    const kept = this.isQuick ? Math.ceil(rounds / 4) : rounds;
    for (let round = 0; round <= kept; round++) {
      const first = round % series.length;
      for (const { subject, samples } of [...series.slice(first), ...series.slice(0, first)]) {
        const value = await sample(subject);
        if (round > 0) samples.push(value);
      }
    }
    return series.map(({ samples }) => samples) as Each<Subjects, Sample[]>;
  }

  async close(): Promise<void> {
    await Promise.all(this.launched.splice(0).map((contestant) => contestant.quit()));
  }
}
