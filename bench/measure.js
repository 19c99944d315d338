import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const POPCORN = join(import.meta.dirname, '../dist/popcorn.cjs');
export const SCRATCH = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'popcorn-bench-')));
export const ENV = {
  PATH: process.env.PATH,
  HOME: SCRATCH,
  LANG: 'C.UTF-8',
  TERM: 'xterm-256color',
  TZ: 'UTC',
};
process.on('exit', () => fs.rmSync(SCRATCH, { recursive: true, force: true }));

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export const median = (values) => percentile(values, 0.5);

/** How long a command takes, in milliseconds. It must end with one of the `exits`. */
export function timed(args, { exits = [0], ...options } = {}) {
  const started = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, { env: ENV, maxBuffer: 2 ** 28, ...options });
  if (!exits.includes(status)) throw new Error(`${args.join(' ')} exited with ${status}: ${stderr}`);
  return performance.now() - started;
}

const PAIRS = Number(process.env.PAIRS ?? 21);

/** Each run is paired with a bare start of Node, so that a noisy moment slows both. `undo` runs untimed after each. */
export function besideBareNode(args, { undo, ...options }) {
  const pairs = Array.from({ length: PAIRS }, (_, run) => {
    const pair = { bare: timed(['-e', '0']), ours: timed([POPCORN, ...args(run)], options) };
    if (undo) timed([POPCORN, ...undo], options);
    return pair;
  });
  const bare = median(pairs.map((pair) => pair.bare));
  const ours = median(pairs.map((pair) => pair.ours));
  return { bare, ours, ratio: ours / bare };
}

/** A running process's resident memory and its peak, in MB, and its CPU time in milliseconds. Linux only. */
export function usage(pid) {
  const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8');
  const megabytes = (field) => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)[1]) / 1024;
  const threads = fs
    .readdirSync(`/proc/${pid}/task`)
    .map((id) => Number(fs.readFileSync(`/proc/${pid}/task/${id}/schedstat`, 'utf8').split(' ')[0]));
  return {
    memory: megabytes('VmRSS'),
    peak: megabytes('VmHWM'),
    cpu: threads.reduce((sum, each) => sum + each, 0) / 1e6,
  };
}
