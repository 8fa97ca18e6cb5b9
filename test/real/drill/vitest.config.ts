import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { include: ['test/real/drill/sample.ts'], testTimeout: 120_000 } });
