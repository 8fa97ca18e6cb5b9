// The worked examples as one file, since Stryker pays for each file at every mutant. The exhaustive check is too slow.
import.meta.glob(['./*.test.ts', '../alerts/*.test.ts', '!./exhaustive.test.ts'], { eager: true });
