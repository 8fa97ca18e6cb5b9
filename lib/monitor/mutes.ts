/** A mute lasts until it is undone, and a record for seven days. So mutes are also kept apart, as hashes of the keys. */
import type { Ledger } from '../alerts/ledger';
import { isProvisional } from '../messages/signals';
import type { Store } from './platform';
import type { ThreadRecord } from './record';
import type { Stored } from './storage/values';

/** FNV-1a, 64 bits. */
function hashOf(key: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(key)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}

export class Mutes {
  constructor(
    private readonly hashes: Stored<string[]>,
    /** Format 1 kept a mute in its record alone. */
    private readonly hasReadOldRecords: Stored<boolean>,
  ) {}

  /** The record's ledger, muted if the thread ever was. It also remembers a mute that only the record has. */
  ledgerOf(record: ThreadRecord): Ledger {
    const { key, ledger } = record;
    if (ledger.muted) this.add(record);
    return !ledger.muted && this.has(key) ? { ...ledger, muted: true } : ledger;
  }

  remove(key: string): void {
    if (this.has(key)) this.hashes.value = this.hashes.value.filter((hash) => hash !== hashOf(key));
  }

  /** Call it before records are swept. */
  async readOldRecords(store: Pick<Store, 'readAll' | 'problem'>): Promise<void> {
    if (this.hasReadOldRecords.value) return;
    for (const record of (await store.readAll()).threads) if (record.ledger.muted) this.add(record);
    this.hasReadOldRecords.value = store.problem === null;
  }

  private has(key: string): boolean {
    return this.hashes.value.length > 0 && this.hashes.value.includes(hashOf(key));
  }

  private add({ key, threadId, incognito }: ThreadRecord): void {
    if (!incognito && !isProvisional(threadId) && !this.has(key))
      this.hashes.value = [...this.hashes.value, hashOf(key)];
  }
}
