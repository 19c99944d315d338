import fs from 'node:fs';
import { expect, test } from 'vitest';
import { codeProject, JOURNAL, repositoryProject, say, startTask } from '../protocols/code/support.ts';
import { TEAM } from '../support/project.ts';

const isOpen = (project, path) => (fs.statSync(project.path(path)).mode & 0o044) !== 0;

test("our stores are their owner's alone, and those of earlier releases become so", () => {
  const project = codeProject();
  project.ok('verify', '--run', 'true');
  const stores = [JOURNAL, `${TEAM}/.code`, `${TEAM}/verify.log`, '../home/.local/state/popcorn'];
  expect(stores.filter((path) => isOpen(project, path))).toEqual([]);
  expect(isOpen(project, `${TEAM}/LOG.md`)).toBe(true);

  const old = '.popcorn-xp/old/.code/snapshots.jsonl';
  project.write(old, '');
  fs.chmodSync(project.path(`${TEAM}/.code`), 0o755);
  fs.chmodSync(project.path(JOURNAL), 0o644);
  say(project, 'log', 'ada: a step');
  expect([old, ...stores].filter((path) => isOpen(project, path))).toEqual([]);
});

test('a repository that is shared on purpose shares them', () => {
  const project = repositoryProject();
  project.git('config', 'core.sharedRepository', 'group');
  expect(isOpen(startTask(project), JOURNAL)).toBe(true);
});
