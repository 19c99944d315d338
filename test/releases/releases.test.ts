import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { POPCORN, Project } from '../support/project.ts';
import { Terminal } from '../support/terminal.ts';

// Each COMMIT.jsonl holds every file that the release wrote for one project and its user, one a line, with
// what its own `status --json` and `replay --json` printed. Only the machine's paths are placeholders.

function restored(release) {
  const project = new Project();
  const places = {
    BASE: project.base,
    NODE: process.execPath,
    POPCORN,
    DIGEST: createHash('sha256').update(project.root).digest('hex').slice(0, 12),
  };
  const placed = (text) => text.replace(/\{(BASE|NODE|POPCORN|DIGEST)\}/g, (_, name) => places[name]);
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
