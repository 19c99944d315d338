import { realpathSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { defineConfig } from 'vitest/config';

// Tests wait for conditions, so the limits only have to catch a hang.
const shared = {
  env: { GIT_CEILING_DIRECTORIES: realpathSync(tmpdir()) },
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000, interval: 20 } },
};

/** Whole flows, through a terminal, tmux or many runs of git. They take several seconds each. */
const STORIES = [
  'test/actions/**/*.test.ts',
  'test/board/{conversations,in-hand}.test.ts',
  'test/console/{stories,terminal-manners}.test.ts',
  'test/console/features/**/*.test.tsx',
  'test/protocols/code/{changes,seen,snapshots}.test.ts',
  'test/protocols/loop/!(documents).test.ts',
  'test/protocols/mail/!(growing).test.ts',
  'test/recording/{export,review}.test.ts',
];

const suite = (name, options = {}) => ({
  test: { ...shared, name, include: [`test/${name}/**/*.test.ts`], ...options },
});

export default defineConfig({
  test: {
    // Tests also wait for processes that sleep.
    maxWorkers: Math.ceil(availableParallelism() * 1.5),
    projects: [
      suite('unit', {
        include: ['test/**/*.test.{ts,tsx}'],
        exclude: ['test/{outside,clients,failures}/**', ...STORIES],
        // Importing the source anew for each file would take a fifth of the time.
        isolate: false,
      }),
      suite('stories', { include: STORIES }),
      suite('failures', { testTimeout: 600_000 }),
      suite('outside', { testTimeout: 600_000 }),
      suite('clients', { testTimeout: 300_000 }),
    ],
  },
});
