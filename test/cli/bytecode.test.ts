import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Project, REPOSITORY } from '../support/project.ts';

test('a copy with no bytecode keeps some, and one with bytecode that V8 rejects still runs', () => {
  const project = new Project();
  const isCache = (path) => path.endsWith('.cache');
  fs.cpSync(`${REPOSITORY}/dist`, project.path('dist'), {
    recursive: true,
    filter: (path) => !isCache(path),
  });
  const help = () =>
    spawnSync(process.execPath, [project.path('dist/popcorn.cjs'), 'session', 'help'], {
      env: project.env,
      encoding: 'utf8',
    });
  const expected = { status: 0, stdout: project.ok('session', 'help'), stderr: '' };

  expect(help()).toMatchObject(expected);
  const kept = fs.readdirSync(project.path('dist')).filter(isCache);
  expect(kept).toEqual([expect.stringContaining(process.versions.v8)]);
  project.write(`dist/${kept[0]}`, 'not bytecode');
  expect(help()).toMatchObject(expected);
});
