// Installs what is missing and builds, so that `npm start` and `npm test` work on a fresh clone.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const { devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const installed = Object.keys(devDependencies).every((name) => existsSync(join(root, 'node_modules', name)));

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
