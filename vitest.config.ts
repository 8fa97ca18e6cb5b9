import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  oxc: { jsx: { runtime: 'automatic', importSource: 'preact' } },
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    exclude: ['test/captures/**', ...(mode === 'drill' ? [] : ['test/drill/**'])],
    // The default leaves a core free, which is half of a small machine.
    maxWorkers: '100%',
    testTimeout: 60_000,
  },
}));
