import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { defineConfig } from 'vitest/config';

// Tests wait for conditions, so the limits only have to catch a hang.
const shared = {
  env: { GIT_CEILING_DIRECTORIES: realpathSync(tmpdir()) },
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000, interval: 20 } },
};

export default defineConfig({
  test: {
    // Most of a test's time goes to the processes that it waits for.
    maxWorkers: '100%',
    projects: [
      {
        test: {
          ...shared,
          name: 'unit',
          include: ['test/**/*.test.{ts,tsx}'],
          exclude: ['test/{outside,clients,failures}/**'],
        },
      },
      {
        test: { ...shared, name: 'failures', include: ['test/failures/**/*.test.ts'], testTimeout: 600_000 },
      },
      { test: { ...shared, name: 'outside', include: ['test/outside/**/*.test.ts'], testTimeout: 600_000 } },
      { test: { ...shared, name: 'clients', include: ['test/clients/**/*.test.ts'], testTimeout: 300_000 } },
    ],
  },
});
