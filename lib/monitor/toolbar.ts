/** Keeps the toolbar's badge, and the request that the computer stay awake, in line with the threads. */
import type { BadgeCounts, Channels } from '../alerts/channels/types';
import { ATTENTIONS } from '../model/vocabulary';
import type { Assessment } from './thread-table';

export function countThreads(assessments: Iterable<Assessment>): BadgeCounts {
  const counts: BadgeCounts = { needAttention: 0, highest: 'none', byState: {} };
  for (const { conclusion, attention } of assessments) {
    const { state } = conclusion;
    if (attention !== 'none') counts.needAttention += 1;
    if (attention !== 'none' || state === 'running') counts.byState[state] = (counts.byState[state] ?? 0) + 1;
    if (ATTENTIONS.indexOf(attention) > ATTENTIONS.indexOf(counts.highest)) counts.highest = attention;
  }
  return counts;
}

export class Toolbar {
  private shownCounts = '';
  private keepsAwake: boolean | null = null;

  constructor(private readonly channels: Pick<Channels, 'showBadge' | 'keepComputerAwake'>) {}

  keepAwake(keepsAwake: boolean): void {
    if (keepsAwake !== this.keepsAwake) this.channels.keepComputerAwake(keepsAwake);
    this.keepsAwake = keepsAwake;
  }

  async show(counts: BadgeCounts): Promise<void> {
    if (JSON.stringify(counts) === this.shownCounts) return;
    this.shownCounts = JSON.stringify(counts);
    await this.channels.showBadge(counts).catch(() => {});
  }
}
