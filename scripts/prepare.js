// Installs what is missing and builds, so that `npm start` and `npm test` work on a fresh clone.
import { execFileSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

const installed =
  existsSync(join(root, 'node_modules/esbuild')) &&
  (process.env.npm_lifecycle_event === 'prepare' ||
    changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json'));

if (!installed) {
  // During `npm install -g`, npm's own settings would send this install to the global folder too.
  const flags = [
    '--include=dev',
    '--ignore-scripts',
    '--global=false',
    '--location=project',
    '--dry-run=false',
    `--prefix=${root}`,
  ];
  execFileSync('npm', ['ci', ...flags], { cwd: root, stdio: ['ignore', 2, 2] });
}
await import('./build.js');
