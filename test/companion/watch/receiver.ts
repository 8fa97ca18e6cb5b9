/** Stands in for the extension: it validates signals, reduces them, and notes each event that would be announced. */

import { expect } from 'vitest';
import type { SessionUpdate } from '../../../companion/watch/watch';
import { parseAgentSignals } from '../../../lib/messages/companion-schema';
import { DEFAULT_DURATIONS } from '../../../lib/model/clocks';
import { conclude } from '../../../lib/model/conclude';
import { reduce } from '../../../lib/model/reduce';
import { EMPTY_THREAD, type Thread } from '../../../lib/model/thread';

interface Entry {
  facts: Thread;
  live?: boolean;
  title?: string;
  project?: string;
  askingTool?: string;
}

function concludeNow(facts: Thread) {
  return conclude(facts, Date.now(), { ...DEFAULT_DURATIONS, gaps: [] });
}

export class Receiver {
  entries = new Map<string, Entry>();
  announced = new Map<string, string>();

  readonly onUpdate = ({ session, signals }: SessionUpdate): void => {
    const entry = { facts: EMPTY_THREAD, ...this.entries.get(session.id), live: session.live };
    const parsed = parseAgentSignals(session.id, JSON.parse(JSON.stringify(signals)));
    expect(parsed).toHaveLength(signals.length);
    for (const signal of parsed) {
      if (signal.kind === 'describe') {
        const { title = entry.title, project = entry.project, askingTool } = signal;
        Object.assign(entry, { title, project, askingTool: askingTool?.name });
      } else {
        entry.facts = reduce(entry.facts, { ...signal, carrier: 'companion' });
      }
    }
    this.entries.set(session.id, entry);
    this.row(session.id);
  };

  row(id: string) {
    const entry = this.entries.get(id);
    if (!entry?.facts.turn) return undefined;
    const conclusion = concludeNow(entry.facts);
    const { alert, event } = conclusion;
    if (alert && alert.at <= Date.now()) this.announced.set(`${id} ${event}`, alert.kind);
    return { ...entry, ...conclusion };
  }

  get alerts(): string[] {
    return [...this.announced.values()];
  }

  get openSessions(): string[] {
    const open = [...this.entries].filter(([, { facts }]) => /running|waiting|stalled/.test(concludeNow(facts).state));
    return open.map(([id]) => id);
  }

  copy(): Receiver {
    return Object.assign(new Receiver(), { entries: new Map(this.entries), announced: new Map(this.announced) });
  }
}
