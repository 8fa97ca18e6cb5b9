/** Tells each tab what to do: stay awake, report the next input, show a mark. */
import { entryFor } from '../../alerts/ledger';
import { awaitsLook } from '../../alerts/policy';
import type { TabConfig } from '../../messages/signals';
import type { Conclusion } from '../../model/conclude';
import { isOpen, quietOf } from '../../model/thread';
import type { Monitor } from '../../monitor/monitor';
import { continuesWithoutTab, type ThreadRecord } from '../../monitor/record';
import type { TabsApi } from './platform';
import { shownKey, type Tab, type TabTable } from './tab-table';

export const NOT_WATCHED: TabConfig = {
  type: 'orders',
  provider: null,
  titles: false,
  stayAwake: false,
  reportInput: false,
  mark: null,
};

type Parts = Pick<Monitor, 'threads' | 'clock' | 'settings'>;

/** The documents that carry a turn which is still going on. */
function busyDocuments({ threads, clock }: Parts): Set<string> {
  const busy = new Set<string>();
  for (const [key, { conclusion }] of threads.assessments) {
    const { state } = conclusion;
    if (state !== 'running' && state !== 'stalled' && state !== 'waiting_for_user') continue;
    const turn = threads.get(key)?.facts.turn;
    if (turn && isOpen(turn, clock.now) && !quietOf(turn)) for (const document of turn.carriers) busy.add(document);
  }
  return busy;
}

/** The user's next input in its tab would change what is seen of this thread. */
function awaitsInput(record: ThreadRecord, conclusion: Conclusion, now: number): boolean {
  const { ledger } = record;
  if (ledger.notice || entryFor(ledger, conclusion.event)?.seenAt === null) return true;
  return awaitsLook(conclusion, ledger) && !continuesWithoutTab(record, now);
}

function configFor({ threads, clock, settings }: Parts, tab: Tab, stayAwake: boolean): TabConfig {
  const { titles, tabMark } = settings.value;
  const key = shownKey(tab) ?? '';
  const assessment = threads.assessments.get(key);
  const record = threads.get(key);
  const state = assessment?.conclusion.state ?? 'inactive';
  const isMarked = tabMark !== 'off' && assessment && (assessment.attention !== 'none' || state === 'running');
  return {
    type: 'orders',
    provider: tab.provider,
    titles,
    stayAwake,
    reportInput: Boolean(record && assessment && awaitsInput(record, assessment.conclusion, clock.now)),
    mark: isMarked ? { on: tabMark, state } : null,
  };
}

/** The tab `senderId` gets its config as the answer to its message instead. */
export function configureTabs(parts: Parts, tabs: TabTable, api: TabsApi, senderId: number | undefined): void {
  const busy = busyDocuments(parts);
  for (const tab of tabs.all()) {
    const config = configFor(parts, tab, busy.has(tab.document));
    if (JSON.stringify(config) === JSON.stringify(tab.config)) continue;
    if (config.stayAwake !== (tab.config?.stayAwake ?? false)) void api.allowDiscard(tab.id, !config.stayAwake);
    if (tab.id !== senderId && tab.leftAt === null) void api.sendConfig(tab.id, config);
    tabs.put({ ...tab, config });
  }
}
