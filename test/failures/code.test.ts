import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { release, tryLock } from '../../src/files/lock.ts';
import { writeRequest } from '../../src/protocols/code/requests.ts';
import { changedLines, codeProject } from '../protocols/code/support.ts';
import { scratchFolder, TEAM } from '../support/project.ts';
import { survivesEveryFailure } from './support.ts';

const CODE = `${TEAM}/.code`;

/** The command's result with each of its disk operations failing in turn, from the same snapshots each time. */
function* withEachFailure(project, args) {
  const kept = scratchFolder();
  const log = join(kept, 'operations');
  fs.cpSync(project.path(CODE), join(kept, 'code'), { recursive: true });
  const run = (at, mode = 'once') => {
    fs.rmSync(project.path(CODE), { recursive: true });
    fs.cpSync(join(kept, 'code'), project.path(CODE), { recursive: true });
    fs.writeFileSync(log, '');
    return project.run(...args, {
      preload: ['--require', join(import.meta.dirname, 'failing-disk.cjs')],
      env: { FAIL_AT: `${at}`, FAIL_MODE: mode, FAIL_LOG: log },
    });
  };
  const clean = run(0);
  expect(clean.exit, clean.stderr).toBe(0);
  const operations = fs.readFileSync(log, 'utf8').trimEnd().split('\n');
  for (let at = 1; at <= operations.length; at += 1) {
    for (const mode of ['once', 'full']) yield run(at, mode);
  }
}

test('asking for a snapshot never fails the command that it follows', () => {
  const project = codeProject();
  project.configure({});
  // With a worker at work, the command starts none that would go on writing.
  const lock = project.path(`${CODE}/worker`);
  tryLock(lock);
  survivesEveryFailure(project, ['session', 'log', 'One']);
  release(lock);
});

test('a worker that fails leaves its snapshot to the next', () => {
  const project = codeProject().write('src/zones.ts', 'four\n');
  writeRequest({ root: project.root, team: 'ferry' }, [{ reason: 'end', subject: 'T1' }], Date.now(), null);
  for (const { exit, stderr } of withEachFailure(project, ['session', 'take-snapshots'])) {
    if (exit !== 0) expect(stderr).not.toBe('');
    project.session('take-snapshots');
    expect(project.read(`${CODE}/snapshots.jsonl`)).toMatch(/"reason":"end".*four.*\}\n/);
  }
});

test('lines that session diff could not print are not counted as seen', () => {
  const project = codeProject().write('src/zones.ts', 'four\n');
  for (const { exit, stdout, stderr } of withEachFailure(project, ['session', 'diff', 'bo'])) {
    if (exit !== 0) expect(stderr).not.toBe('');
    if (!stdout.includes('+four')) expect(changedLines(project.session('diff', 'bo'))).toEqual(['+four']);
  }
});

test.each(['review.md', 'review.html'])('export to %s replaces it whole or not at all', (name) => {
  survivesEveryFailure(codeProject().write(name, 'An earlier review.\n'), ['export', '-o', name]);
});
