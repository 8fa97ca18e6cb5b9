/** "This chat cannot be followed" is said once a day for each site, since every send there would say it again. */
import type { Scope } from './record';
import { dropEntries, type Stored } from './storage/values';

const DAY_MS = 24 * 60 * 60_000;

type Times = Stored<Record<string, number>>;

export class UnsupportedAlerts {
  constructor(
    private readonly kept: Times,
    private readonly incognito: Times,
  ) {}

  wasRaisedToday(scope: Scope, now: number): boolean {
    const at = this.timesFor(scope).value[scope.origin || scope.provider];
    return at !== undefined && Math.abs(now - at) < DAY_MS;
  }

  record(scope: Scope, now: number): void {
    const times = this.timesFor(scope);
    times.value = { ...times.value, [scope.origin || scope.provider]: now };
  }

  dropOld(now: number): void {
    for (const times of [this.kept, this.incognito]) dropEntries(times, (_, at) => Math.abs(now - at) >= DAY_MS);
  }

  private timesFor({ incognito }: Scope): Times {
    return incognito ? this.incognito : this.kept;
  }
}
