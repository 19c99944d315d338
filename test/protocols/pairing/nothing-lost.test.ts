import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { running, TEAM, teamProject } from '../../support/project.ts';

const range = (length) => Array.from({ length }, (_, index) => index);
const occurrences = (text, part) => text.split(part).length - 1;

function expectWholeFiles(project) {
  for (const [path, text] of Object.entries(project.snapshot())) {
    if (path.endsWith('.json')) expect(() => JSON.parse(text), path).not.toThrow();
  }
  expect(project.status().warnings).toEqual([]);
}

test('eight processes write at once: each write is there once, and one claim wins', async () => {
  const project = teamProject();
  for (const task of range(3)) project.session('task-init', `${task}`);
  const claims = await Promise.all(
    range(8).map(async (worker) => {
      const agent = `agent${worker}`;
      const claim = await project.start('session', 'task-claim', '0', agent, 'driver').exited;
      for (const round of range(2)) {
        const mark = `<${worker}.${round}>`;
        for (const args of [
          ['session', 'log', mark],
          ['session', 'chat', '1', agent, 'note', mark],
          ['session', 'advice', 'FYI', `FYI-${worker}-${round}`, agent, mark],
          ['session', 'resolve', `FYI-${worker}-${round}`, 'NOTED', mark],
          ['session', 'state', 'ada', 'advisor', 'navigating', '1', '-', mark],
          ['session', 'cursor-ack', agent, '2', `${round + 1}`],
          ['nudge', 'bo', mark],
        ]) {
          const command = project.start(...args);
          expect(await command.exited, command.stderr).toBe(0);
        }
      }
      return claim;
    }),
  );

  expect(claims.toSorted()).toEqual([0, 2, 2, 2, 2, 2, 2, 2]);
  const files = [
    `${TEAM}/LOG.md`,
    `${TEAM}/tasks/T1/back-forth.md`,
    `${TEAM}/ADVICE.md`,
    '.popcorn-xp/.console/inbox/bo.jsonl',
  ].map((path) => project.read(path));
  for (const mark of range(16).map((index) => `<${index >> 1}.${index & 1}>`)) {
    expect(
      files.map((text) => occurrences(text, mark)),
      mark,
    ).toEqual([1, 1, 2, 1]);
  }
  expect(Object.values(project.json(`${TEAM}/tasks/T2/meta.json`).cursors)).toEqual(range(8).map(() => 2));
  expectWholeFiles(project);
});

test('checkpoints appended with >> survive while headers are rewritten, in place or not', async () => {
  const project = teamProject();
  const log = project.path(`${TEAM}/LOG.md`);
  // As the reference script writes them: with no padding, so a long name does not fit.
  for (const task of range(12)) {
    project.append(`${TEAM}/LOG.md`, `\n## Task T${task} — Driver @a, Navigator @b\n`);
  }
  for (const task of range(12)) project.session('task-init', `${task}`);
  const script =
    'n=0; while [ ! -e stop ]; do n=$((n+1)); printf "\\n### Checkpoint\\n<%s>\\n" $n >> "$0"; [ $((n % 10)) = 0 ] && sleep 0.002; done; echo $n';
  const writer = running(spawn('sh', ['-c', script, log], { cwd: project.root, env: project.env }));
  for (const task of range(12)) {
    project.session('task-claim', `${task}`, 'a-navigator-with-a-long-name', 'navigator');
    project.session('task-release', `${task}`, 'a-navigator-with-a-long-name');
  }
  project.write('stop', '');
  await writer.exited;
  project.session('log', 'the next write carries over any straggler');

  const found = [...fs.readFileSync(log, 'utf8').matchAll(/^<(\d+)>$/gm)].map(([, number]) => Number(number));
  expect(found.sort((a, b) => a - b)).toEqual(range(Number(writer.stdout)).map((index) => index + 1));
  expect(occurrences(project.read(`${TEAM}/LOG.md`), 'Navigator (pending claim)')).toBe(12);
});

/** Has the process kill itself just before its nth change to the disk. */
function killedAtStep(step) {
  return `const fs = require('node:fs'); let steps = 0;
    for (const name of ['writeSync', 'writeFileSync', 'renameSync', 'mkdirSync', 'rmSync', 'symlinkSync', 'linkSync']) {
      const real = fs[name];
      fs[name] = (...args) => (++steps === ${step} ? process.kill(process.pid, 'SIGKILL') : real(...args));
    }`;
}

test.each([
  [
    'a start',
    ['task-start', '1', 'a-driver-with-a-long-name', 'Go', '--', 'a.ts'],
    ['task-start', '1', 'a-driver-with-a-long-name', 'Go', '--', 'a.ts'],
    'T1',
  ],
  ['a completion', ['task-complete', '2', 'bo', 'done'], ['task-complete', '2', 'bo', 'done'], null],
])(
  'after SIGKILL at every step of %s, files are whole and the next command works',
  (_, killed, next, driven) => {
    const project = teamProject();
    project.append(`${TEAM}/LOG.md`, '\n## Task T1 — Driver @a, Navigator @b\n\n### Checkpoint\nkept\n');
    for (const task of ['1', '2']) project.session('task-init', task);
    if (driven === null) project.session('task-start', '2', 'bo', 'Go', '--', 'b.ts');
    fs.cpSync(project.path('.popcorn-xp'), project.path('../start'), { recursive: true });

    let step = 1;
    for (; ; step += 1) {
      fs.rmSync(project.path('.popcorn-xp'), { recursive: true });
      fs.cpSync(project.path('../start'), project.path('.popcorn-xp'), { recursive: true });
      project.write('../kill.cjs', killedAtStep(step));
      if (
        project.run('session', ...killed, {
          env: { NODE_OPTIONS: `--require ${project.path('../kill.cjs')}` },
        }).exit === 0
      ) {
        break;
      }
      project.session(...next);
      expectWholeFiles(project);
      expect(occurrences(project.read(`${TEAM}/LOG.md`), 'kept')).toBe(1);
      expect(
        project.has(`${TEAM}/.active-driver.json`)
          ? project.json(`${TEAM}/.active-driver.json`).task_id
          : null,
      ).toBe(driven);
    }
    expect(step).toBeGreaterThan(10);
  },
);
