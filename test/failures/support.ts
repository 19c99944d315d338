import fs from 'node:fs';
import { basename, join, relative } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { scratchFolder } from '../support/project.ts';
import { seeded } from '../support/properties.ts';

/** What a command writes only if it can, or leaves for the next one to clear. Nothing is lost with it. */
const INCIDENTAL = [
  /^(bin|tmp)\//,
  /\/launch\/[^/]+\/project\.json$/,
  /\.px-(tmp|lock~?|old|session-lock)$|runner\.lock$/,
  /\.console\/(presence|hooks|cache)(\/|$)|\/\.code(\/|$)/,
];

/** Without what differs between two runs of one command: times, hashes and random IDs. */
function steady(text) {
  return text
    .replace(/\d{4}-\d\d-\d\d[T ][\d:.]+|\d{8}_\d{6}|\d\d:\d\d:\d\d|\b1\d{12}\b/g, 'TIME')
    .replace(/\b[0-9a-f]{7,64}\b|\bm-\w{8}\b/g, 'ID')
    .replace(/("(\w*(ms|Ms|seconds|Seconds|inode|pid))": ?)[\d.]+|\b\d+(\.\d+)? ?m?s\b/g, '$1NUMBER');
}

/** Every file of the project and of the user, and git's branches and index. */
function stateOf(project, incidental) {
  const state = {};
  const visit = (folder) => {
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      const name = relative(project.base, path);
      if (entry.name.endsWith('.git') || incidental.some((pattern) => pattern.test(name))) continue;
      if (entry.isDirectory()) visit(path);
      else state[steady(name)] = entry.isFile() ? steady(fs.readFileSync(path, 'latin1')) : 'a link';
    }
  };
  visit(project.base);
  if (project.has('.git')) {
    state.branches = project.git('for-each-ref', '--format=%(refname) %(tree)', 'refs/heads');
    state.index = project.git('ls-files', '--stage');
  }
  return state;
}

function differences(a, b) {
  return [...new Set([...Object.keys(a), ...Object.keys(b)])].filter((name) => a[name] !== b[name]);
}

/**
 * Runs the command once for each of its disk operations, with that one failing. Afterwards it has exited 0
 * and all is there, or nothing has changed, or its message says what did.
 *
 * A step of many parts may stop between two of them. `partly` then gets what it printed, and throws unless
 * that is true of the project and the step can be finished.
 */
export function survivesEveryFailure(project, args, { partly, incidental = [], input } = {}) {
  const kept = scratchFolder();
  const log = join(kept, 'operations');
  const copy = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };
  const look = () => stateOf(project, [...INCIDENTAL, ...incidental]);
  const run = (at, mode) => {
    fs.rmSync(project.base, { recursive: true, maxRetries: 5 });
    fs.cpSync(join(kept, 'before'), project.base, copy);
    fs.writeFileSync(log, '');
    const preload = ['--require', join(import.meta.dirname, 'failing-disk.cjs')];
    return project.run(...args, {
      preload,
      input,
      env: { FAIL_AT: `${at}`, FAIL_MODE: mode, FAIL_LOG: log },
    });
  };

  // A process of their own takes snapshots, and would go on writing after the command.
  if (!project.has('../home/.config/popcorn/config.json')) project.configure({ snapshots: false });
  const before = look();
  fs.cpSync(project.base, join(kept, 'before'), copy);
  const clean = run(0, 'once');
  expect(clean.exit, clean.stderr).toBe(0);
  const done = look();
  expect(differences(before, done)).not.toEqual([]);
  const operations = fs.readFileSync(log, 'utf8').trimEnd().split('\n');

  const faultOf = ({ exit, stdout, stderr }) => {
    const after = look();
    const changed = differences(before, after);
    const missing = differences(done, after);
    if (exit === 0 && missing.length === 0) return null;
    if (exit !== 0 && stderr.trim() === '') return 'it failed without a word';
    if (exit !== 0 && changed.length === 0) return null;
    if (exit === 2 || /nothing (was|has) changed/i.test(stderr)) return `it refused, and changed ${changed}`;
    if (exit !== 0 && changed.every((path) => stderr.includes(basename(path)))) return null;
    if (!partly) return exit === 0 ? `it exited 0 without ${missing}` : `it did not tell of ${changed}`;
    try {
      partly({ exit, stdout, stderr });
      return null;
    } catch (error) {
      return error.message;
    }
  };

  const { seed, numRuns } = seeded(operations.length);
  const modes = fc.sample(fc.constantFrom('once', 'full'), { seed, numRuns });
  const faults = modes.flatMap((mode, index) => {
    const at = index % operations.length;
    const result = run(at + 1, mode);
    const fault = faultOf(result);
    const operation = operations[at].replaceAll(project.base, '');
    return fault === null
      ? []
      : [`${at + 1} ${mode}, ${operation}: ${fault} [${result.exit}: ${result.stderr.trim()}]`];
  });
  expect(faults).toEqual([]);
}
