import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { shortHash } from '../../src/platform/words.ts';
import { POPCORN, Project, TEAM } from '../support/project.ts';
import { started, withStandIns } from '../support/team.ts';
import { Terminal } from '../support/terminal.ts';
import { tmuxOf } from '../support/tmux.ts';

// Each COMMIT.jsonl holds every file that the release wrote for one project and its user, one a line, with
// what its own `status --json` and `replay --json` printed. Only the machine's paths are placeholders.

function restored(release) {
  const project = new Project();
  const places = {
    BASE: project.base,
    NODE: process.execPath,
    POPCORN,
    HASH: shortHash(project.root),
    DIGEST: createHash('sha256').update(project.root).digest('hex').slice(0, 12),
  };
  const placed = (text) => text.replace(/\{(BASE|NODE|POPCORN|HASH|DIGEST)\}/g, (_, name) => places[name]);
  const lines = fs
    .readFileSync(join(import.meta.dirname, `${release}.jsonl`), 'utf8')
    .trimEnd()
    .split('\n');
  for (const { path, text, base64, mode } of lines.map((line) => JSON.parse(line))) {
    const target = join(project.base, placed(path));
    fs.mkdirSync(dirname(target), { recursive: true });
    fs.writeFileSync(target, text === undefined ? Buffer.from(base64, 'base64') : placed(text), { mode });
  }
  return project;
}

/** What is stored, without the verdicts that depend on the clock or on later rules. */
function stored({ schema, team, mode, closed, agents, tasks, advice, messages, holds, loops, editLogLines }) {
  return {
    ...{ schema, team, mode, closed, tasks, advice, messages, loops, editLogLines },
    agents: agents.map(({ name, role, phase, task }) => ({ name, role, phase, task })),
    holds: holds.map(({ scope, agent, source, task, expiresAt }) => ({
      scope,
      agent,
      source,
      task,
      expiresAt,
    })),
    warnings: [],
  };
}

describe.each(['79097dc'])('what release %s stored', (release) => {
  test('the project and its recording open whole, and looking changes nothing', () => {
    const project = restored(release);
    const before = project.snapshot();
    expect(project.status()).toMatchObject(stored(project.json('../status.json')));
    const replayed = JSON.parse(project.ok('replay', '../recording.jsonl', '--json'));
    expect(replayed).toMatchObject(stored(project.json('../replayed.json')));
    expect(project.snapshot()).toEqual(before);
    project.ok('export', '../recording.jsonl', '-o', '../review.md');
    expect(project.read('../review.md')).toContain('Fares round down');
  });

  test('the session goes on through its wrapper', () => {
    const project = restored(release);
    const session = (...args) =>
      spawnSync(project.path('.popcorn-xp/ferry/session'), args, { env: project.env }).status;
    expect(session('task-complete', '1', 'ada', 'done')).toBe(2);
    expect(session('resolve', 'OBJ-1-01', 'FIXED', 'They round up')).toBe(0);
    expect(session('task-complete', '1', 'ada', 'done', 'OBJ-1-01 is fixed')).toBe(0);
  });

  test('the loop is approved at its gate, and merged', () => {
    const project = restored(release);
    project.ok('loop', 'approve', 'greet');
    project.ok('loop', 'merge', 'greet');
    expect(project.read('greeting.txt')).toBe('hello\n');
  });

  test.each([
    ['claude', '.claude/settings.local.json'],
    ['codex', '.codex/hooks.json'],
  ])("%s's hooks still block, and installing again doubles none", (client, path) => {
    const project = restored(release);
    const { hooks, ...others } = project.json(path);
    const { status, stdout } = spawnSync('sh', ['-c', hooks.Stop[0].hooks[0].command], {
      cwd: project.root,
      env: { ...project.env, POPCORN_AGENT: 'ada' },
      input: JSON.stringify({ hook_event_name: 'Stop', session_id: 'new', cwd: project.root }),
      encoding: 'utf8',
    });
    expect(status === 2 || JSON.parse(stdout).decision === 'block').toBe(true);

    project.ok('hooks', 'install', client);
    expect(project.json(path).hooks.PreToolUse.flatMap((entry) => entry.hooks)).toHaveLength(1);
    project.ok('hooks', 'remove', client);
    expect(project.has(path) ? project.json(path) : {}).toEqual(others);
  });

  test('the console opens with the config and the theme', async () => {
    const project = restored(release);
    const terminal = new Terminal(project, [], { env: { COLORTERM: 'truecolor' } });
    await terminal.shows('OBJ-1-01');
    expect(terminal.raw).toContain('38;2;255;95;95');
    expect(terminal.emulator.modes.mouseTrackingMode).not.toBe('none');
  });
});

describe('what release 0195f16 stored', () => {
  const RECORDING = '.popcorn-xp/.console/recordings/ferry-20261230T065133748Z.jsonl';

  test('its snapshots, verification and recording open whole, and looking changes nothing', () => {
    const project = restored('0195f16');
    const before = project.snapshot();
    const replayed = JSON.parse(project.ok('replay', RECORDING, '--json'));
    for (const [now, then] of [
      [project.status(), project.json('../status.json')],
      [replayed, project.json('../replayed.json')],
    ]) {
      expect(now).toMatchObject({ ...stored(then), verification: then.verification });
    }
    expect(project.ok('diff', 'T1')).toBe(project.read('../T1.diff'));
    expect(project.ok('diff', 'OBJ-1-01')).toContain('+  if (zone < 0)');
    expect(project.snapshot()).toEqual(before);
  });

  test('its pass holds through a commit, and not through an edit', () => {
    const project = restored('0195f16');
    project.commit('The rest');
    expect(project.status().verification.state).toBe('passed');
    project.append('README.md', 'More.\n');
    expect(project.status().verification.state).toBe('stale');
  });

  test('the secret that it kept is in no export, and goes from the store as the team goes on', () => {
    const project = restored('0195f16');
    project.ok('export', RECORDING, '-o', '../review.html');
    expect(project.read('../review.html')).toContain('Zone 0 is a zone');
    expect(project.read('../review.html')).not.toContain('made-up');
    project.ok('assign', 'T2', '--driver', 'bo', '--navigator', 'ada');
    project.session('take-snapshots');
    project.append('src/fare.js', '// more\n');
    expect(project.ok('diff', '--stat')).toMatch(/^\+1 −0 +src\/fare.js\n$/);
    expect(project.read(`${TEAM}/.code/snapshots.jsonl`)).not.toContain('made-up');
    expect(fs.statSync(project.path(`${TEAM}/.code`)).mode & 0o077).toBe(0);
  });

  test('its lineup starts again, each agent in its conversation', async () => {
    const project = withStandIns(restored('0195f16'));
    const { sessionId } = project.json('.popcorn-xp/.console/identity/agents/ada.json');
    tmuxOf(project);
    project.ok('up', '--detach');
    const [ada, bo] = [await started(project, 'ada'), await started(project, 'bo')];
    expect(ada).toMatchObject({ session: sessionId, args: expect.arrayContaining(['opus']) });
    expect(bo.args).toContain('resume');
  });
});
