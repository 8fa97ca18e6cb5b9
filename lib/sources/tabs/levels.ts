/** The level at which each site's last turn was read. */
import type { Level } from '../../messages/signals';
import type { Scope } from '../../monitor/record';
import { dropEntries, type Stored } from '../../monitor/storage/values';

export interface SiteLevel {
  provider: string;
  level: Level;
  /** The tab was older than the install, and so missed traffic through no fault of the site's. */
  isLate: boolean;
}

export class SiteLevels {
  constructor(private readonly byOrigin: Stored<Record<string, SiteLevel>>) {}

  note({ origin, provider, incognito }: Scope, level: Level, isLate: boolean): void {
    const known = this.byOrigin.value[origin];
    if (incognito || (known?.level === level && known.isLate === isLate)) return;
    this.byOrigin.value = { ...this.byOrigin.value, [origin]: { provider, level, isLate } };
  }

  forget(origin: string): void {
    dropEntries(this.byOrigin, (each) => each === origin);
  }

  keepOnly(origins: Set<string>): void {
    dropEntries(this.byOrigin, (each) => !origins.has(each));
  }

  entries(): [origin: string, SiteLevel][] {
    return Object.entries(this.byOrigin.value);
  }

  forSnapshot(): Record<string, Level> {
    return Object.fromEntries(this.entries().map(([origin, { level }]) => [origin, level]));
  }
}
