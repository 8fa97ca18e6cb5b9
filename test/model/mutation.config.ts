import { defineConfig } from 'vitest/config';

/** The worked examples alone. The exhaustive check covers every line, so it would run for every mutant. */
export default defineConfig({ test: { include: ['test/{model,alerts}/*.test.ts'], exclude: ['**/exhaustive.*'] } });
