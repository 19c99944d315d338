import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bareProject, paneOf, partsUp } from '../support/team.ts';

// Panes cannot be copied and put back as files can, so each failure has a project of its own, and they are a sample.

const UP = ['up', 'ferry', '--agent', 'ada=claude,bo=codex', '--plan', '../plan.md', '--detach'];
const SHARES = [0.02, 0.15, 0.3, 0.45, 0.6, 0.75, 0.85, 0.92, 0.98];

function runFailing(project, at) {
  const log = join(project.base, 'operations');
  const preload = ['--require', join(import.meta.dirname, 'failing-disk.cjs')];
  const result = project.run(...UP, { preload, env: { FAIL_AT: `${at}`, FAIL_MODE: 'once', FAIL_LOG: log } });
  return { ...result, operations: fs.readFileSync(log, 'utf8').trimEnd().split('\n') };
}

let operationCount;

test.for(SHARES)(
  'up, with a disk failure at %f of its way, says so and is finished by running it again',
  (share) => {
    operationCount ??= runFailing(bareProject(), 0).operations.length;
    const at = Math.ceil(share * operationCount);
    const project = bareProject();
    const { exit, stdout, stderr, operations } = runFailing(project, at);
    const failure = `${operations[at - 1]}: ${stderr}`;
    expect(stderr, failure).toMatch(exit === 0 ? /^$/ : /^popcorn: /);
    if (stdout !== '') expect(stderr, failure).not.toMatch(/nothing was changed/i);
    project.ok(...UP);
    expect(partsUp(project), failure).toEqual(['ada · claude', 'bo · codex', 'popcorn', 'recorder']);
    expect(project.status().tasks, failure).toMatchObject([{ driver: 'ada' }, { status: 'open' }]);
    expect(paneOf(project, 'bo').ask('@popcorn-title'), failure).toBe('bo · codex');
  },
);
