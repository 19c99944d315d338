import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ENV, median, POPCORN, SCRATCH, timed } from './measure.js';
import { makeProject, TEAM } from './sessions.js';
import { STORES } from './stores.js';
import { addTable, count, ms, verdict } from './tables.js';

const PAIRS = Number(process.env.PAIRS ?? 21);
const JOURNAL = `${TEAM}/.code/snapshots.jsonl`;

function write(root, path, text) {
  fs.mkdirSync(dirname(join(root, path)), { recursive: true });
  fs.writeFileSync(join(root, path), text);
}

function commitFiles(root, amount) {
  for (let number = 0; number < amount; number += 1) {
    write(root, `lib/part-${number % 500}/file-${number}.ts`, `export const value = ${number % 100};\n`);
  }
  const git = (...args) => execFileSync('git', args, { cwd: root, env: ENV, stdio: 'ignore' });
  git('init');
  git('add', 'lib');
  git('-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid', 'commit', '-m', 'Start');
}

async function workerEnded(root) {
  const isAtWork = () =>
    fs.readdirSync(join(root, TEAM, '.code/requests')).length > 0 ||
    fs.readdirSync(join(root, TEAM, '.code')).includes('worker');
  while (isAtWork()) await sleep(5);
}

/** The same command with snapshots off and on, in turn, after a change to a file. */
async function costOf(cwd, args, input) {
  const configHome = join(SCRATCH, 'snapshots-off');
  write(configHome, 'popcorn/config.json', '{"snapshots": false}');
  const env = { ...ENV, POPCORN_AGENT: 'ada' };
  const pairs = [];
  for (let run = 0; run < PAIRS; run += 1) {
    write(cwd, 'src/a.ts', `export const step = ${run};\n`);
    const off = timed([POPCORN, ...args], { cwd, input, env: { ...env, XDG_CONFIG_HOME: configHome } });
    const on = timed([POPCORN, ...args], { cwd, input, env });
    const endedAt = performance.now();
    await workerEnded(cwd);
    pairs.push({ added: on - off, stored: performance.now() - endedAt });
  }
  return {
    added: median(pairs.map(({ added }) => added)),
    stored: median(pairs.map(({ stored }) => stored)),
  };
}

async function repositoryRow(files) {
  const cwd = makeProject();
  commitFiles(cwd, files);
  const edit = { session_id: 'bench', cwd, tool_name: 'Edit', tool_input: { file_path: 'src/a.ts' } };
  const log = await costOf(cwd, ['session', 'log', 'ada: a step']);
  const hook = await costOf(
    cwd,
    ['hook', 'claude'],
    JSON.stringify({ ...edit, hook_event_name: 'PostToolUse' }),
  );
  fs.rmSync(cwd, { recursive: true });
  const isMet = Math.max(log.added, hook.added) <= 10;
  return [count(files), ms(log.added), ms(hook.added), verdict('10 ms', isMet), ms(log.stored)];
}

/** A project whose working tree is as the last of its snapshots has it. Each of those adds lines at a file's top. */
function projectWithSnapshots(size) {
  const { files } = STORES.find(({ name }) => name === 'Snapshots').project(size);
  for (const line of files[JOURNAL].trim().split('\n')) {
    const [{ path, now }] = JSON.parse(line).files;
    files[path] = now.edits[0][2] + (files[path] ?? '');
  }
  const root = makeProject({ files });
  commitFiles(root, 100);
  return root;
}

async function journalRow(size) {
  const cwd = projectWithSnapshots(size);
  const { added, stored } = await costOf(cwd, ['session', 'log', 'ada: a step']);
  const took = (...args) => ms(timed([POPCORN, ...args], { cwd }));
  return [
    count(size),
    ms(added),
    ms(stored),
    took('session', 'diff', 'bo'),
    took('diff'),
    took('export', '--team', 'bench', '-o', join(SCRATCH, 'review.html')),
  ];
}

export async function code() {
  addTable(
    ['Files in the repository', 'Added to `session log`', 'Added to a hook', 'Target', 'Until it is stored'],
    [await repositoryRow(1000), await repositoryRow(100_000)],
  );
  addTable(
    [
      'Snapshots so far',
      'Added to `session log`',
      'Until it is stored',
      '`session diff`',
      '`diff`',
      '`export`',
    ],
    [await journalRow(50), await journalRow(500), await journalRow(5000)],
  );
}

/** CPU time in milliseconds of the processes that this one has waited for, with theirs. */
function cpuOfChildren() {
  const fields = fs.readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');
  return (Number(fields[13]) + Number(fields[14])) * 10;
}

export async function statusLine() {
  const cwd = makeProject();
  commitFiles(cwd, 100_000);
  // Git reads a file again for as long as it is as new as the index.
  await sleep(1100);
  execFileSync('git', ['update-index', '--refresh'], { cwd, env: ENV });
  const cpu = () => {
    const before = cpuOfChildren();
    for (let run = 0; run < 9; run += 1) timed([POPCORN, 'status', '--line'], { cwd });
    return (cpuOfChildren() - before) / 9;
  };
  const unverified = cpu();
  timed([POPCORN, 'verify', '--run', 'true'], { cwd });
  const verified = cpu();
  // Only now does an outdated pass need the lead, so the line has to ask git.
  write(cwd, `${TEAM}/tasks/T6/meta.json`, JSON.stringify({ task_id: 'T6', status: 'done' }));
  const done = cpu();
  fs.rmSync(cwd, { recursive: true });
  addTable(
    ['`status --line` in 100,000 files', 'CPU', 'Target'],
    [
      ['With no verification', ms(unverified), ''],
      ['After one has passed', ms(verified), verdict('300 ms', verified <= 300)],
      ['The same with every task done', ms(done), verdict('300 ms', done <= 300)],
    ],
  );
}
