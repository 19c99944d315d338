import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { attempt } from './errors.ts';
import { groupBy, isPresent } from './lists.ts';
import { memo } from './memo.ts';
import { SECOND } from './time.ts';

// What the system says of its processes: from /proc where there is one, and otherwise from `ps`.

export interface ProcessInfo {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
  /** Null from `ps`, which on macOS does not give it. */
  readonly session: number | null;
  /** From /proc, clock ticks since boot. From `ps`, seconds since 1970. */
  readonly started: number;
  /** It has ended, and its parent has not noticed yet. */
  readonly isZombie: boolean;
}

const MAX_SPACES = 12;

export const hasProcFolder = memo(() => fromProc('self') !== null);

function fromProc(pid: number | string): ProcessInfo | null {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  if (!stat) return null;
  // The program's name comes before these, in brackets, and may hold anything.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return {
    pid: Number.parseInt(stat, 10),
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    started: Number(fields[19]),
    isZombie: fields[0] === 'Z',
  };
}

function ask(program: string, args: readonly string[]): string {
  // Loaded here, because hooks on a system with /proc never need it.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { stdout, error } = spawnSync(program, args, {
    encoding: 'utf8',
    env: { PATH: `/bin:/usr/bin:/usr/sbin:${process.env.PATH ?? ''}`, LC_ALL: 'C', TZ: 'UTC' },
    timeout: 2 * SECOND,
  });
  return error ? '' : stdout;
}

function fromPs(selection: readonly string[]): ProcessInfo[] {
  const columns = ['pid', 'ppid', 'pgid', 'stat', 'lstart'].flatMap((name) => ['-o', `${name}=`]);
  return ask('ps', [...selection, ...columns])
    .split('\n')
    .flatMap((row) => {
      const [pid, parent, group, state = '', ...date] = row.trim().split(/\s+/);
      const started = Date.parse(`${date.join(' ')} UTC`) / SECOND;
      if (date.length === 0 || Number.isNaN(started)) return [];
      return {
        pid: Number(pid),
        parent: Number(parent),
        group: Number(group),
        session: null,
        started,
        isZombie: state.startsWith('Z'),
      };
    });
}

/** Null when there is no such process, or the system does not say. */
export function processInfo(pid: number): ProcessInfo | null {
  return hasProcFolder() ? fromProc(pid) : (fromPs(['-p', String(pid)])[0] ?? null);
}

export function allProcesses(): ProcessInfo[] {
  if (!hasProcFolder()) return fromPs(['-A']);
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map(fromProc)
    .filter(isPresent);
}

/** The processes below `leader`, or in its group or session. Some may have left its group. */
export function offspringOf(leader: number, processes: readonly ProcessInfo[]): ProcessInfo[] {
  const children = groupBy(processes, ({ parent }) => parent);
  const found = new Set(processes.filter(({ group, session }) => group === leader || session === leader));
  for (const { pid } of found) for (const child of children.get(pid) ?? []) found.add(child);
  return [...found];
}

/** `ps` joins the words with spaces, so a path that has some is known only by the file being there. */
function wordsFromPs(pid: number): string[] {
  const words = ask('ps', ['-ww', '-p', String(pid), '-o', 'args='])
    .trim()
    .split(' ');
  for (const start of [0, 1]) {
    const pieces = words[start]?.startsWith('/') ? words.slice(start, start + MAX_SPACES) : [];
    const path = (length: number): string => pieces.slice(0, length).join(' ');
    const length = 1 + pieces.findIndex((_, last) => attempt(() => statSync(path(last + 1)).isFile()));
    if (length > 1) words.splice(start, length, path(length));
  }
  return words;
}

/**
 * The program and its arguments, joined by spaces. The program and its script are given without their
 * folders, which may hold spaces. Empty when the system does not say.
 */
export function commandLineOf(pid: number): string {
  const words = hasProcFolder()
    ? (attempt(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0')) ?? [])
    : wordsFromPs(pid);
  return words
    .map((word, index) => (index < 2 && word.startsWith('/') ? basename(word) : word))
    .join(' ')
    .trim();
}

/** The names of the files that a process has open. None when the system does not say. */
export function namesOpenIn(pid: number): string[] {
  const folder = `/proc/${pid}/fd`;
  const paths = hasProcFolder()
    ? (attempt(() => readdirSync(folder)) ?? []).map((fd) => attempt(() => readlinkSync(`${folder}/${fd}`)))
    : ask('lsof', ['-nPw', '-p', String(pid), '-Fn']).split('\n');
  return paths.map((path = '') => basename(path));
}

/** The parent of this process, then its parent, and so on. Each is looked up only when it is asked for. */
export function* ancestors(): Generator<ProcessInfo> {
  let info = processInfo(process.ppid);
  while (info) {
    yield info;
    info = info.parent > 0 && info.parent !== info.pid ? processInfo(info.parent) : null;
  }
}
