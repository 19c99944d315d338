import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Project, REPOSITORY } from '../support/project.ts';

const BUNDLE = 'dist/session.bundle.js';

function installedCopy() {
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
  return { project, help, expected, cache: project.path(`dist/${kept[0]}`) };
}

test.each([
  ['cut short', (bytes) => bytes.subarray(0, bytes.length / 2)],
  ['overwritten in the middle', (bytes) => bytes.fill(0xff, 5000, 50_000)],
  ['empty', () => Buffer.alloc(0)],
])('bytecode that is %s never runs, and is replaced', (_, damage) => {
  const { help, expected, cache } = installedCopy();
  const damaged = damage(fs.readFileSync(cache));
  fs.writeFileSync(cache, damaged);
  expect(help()).toMatchObject(expected);
  expect(fs.readFileSync(cache).equals(damaged)).toBe(false);
});

test('after an edit of equal length, the new code runs', () => {
  const { project, help } = installedCopy();
  project.write(BUNDLE, project.read(BUNDLE).replaceAll('Usage: popcorn', 'USAGE: popcorn'));
  expect(help().stdout).toContain('USAGE: popcorn');
});

test.each([[['session', 'nonsense']], [['status', '--dir', 'nowhere']]])(
  'the stack trace of %j names the line that threw',
  (args) => {
    const { stderr } = new Project().run(...args, { env: { POPCORN_DEBUG: '1' } });
    const [, file, line] = /(src\/[\w/-]+\.ts):(\d+):\d+/.exec(stderr);
    expect(fs.readFileSync(`${REPOSITORY}/${file}`, 'utf8').split('\n')[line - 1]).toContain('new Refusal');
  },
);

test('bytecode that V8 rejects is replaced by that of the whole bundle', () => {
  const { project, cache } = installedCopy();
  const whole = fs.statSync(cache).size;
  const args = ['--no-opt', project.path('dist/popcorn.cjs'), 'session', 'help'];
  const before = fs.readFileSync(cache);
  spawnSync(process.execPath, args, { env: project.env });
  expect(fs.readFileSync(cache).equals(before)).toBe(false);
  expect(fs.statSync(cache).size).toBeGreaterThan(0.9 * whole);
});
