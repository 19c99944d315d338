import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { spawn } from 'node:child_process';
import { execa } from 'execa';
import { MB } from './limits.ts';
import { MINUTE, SECOND } from './time.ts';
import { count } from './words.ts';
import { attempt } from './errors.ts';
import { allProcesses, offspringOf } from './process-table.ts';

/** Everything that was started by one process, which leads a session of its own. */
class ProgramTree {
  readonly #leader: number;
  /** Start times by ID, which tell a member from a later process with its ID. */
  readonly #members = new Map<number, number>();
  readonly #watchdog;

  constructor(leader: number) {
    this.#leader = leader;
    // If we are killed outright, the pipe closes and the run ends with us instead of going on unwatched.
    this.#watchdog = spawn('/bin/sh', ['-c', `read -r _; kill -s KILL -- -${leader}`], {
      cwd: '/',
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    }).on('error', () => undefined);
  }

  signal(signal: NodeJS.Signals): void {
    // Members are remembered, because once their parent has died nothing shows whose they were.
    const processes = attempt(allProcesses) ?? [];
    for (const { pid, started } of offspringOf(this.#leader, processes)) this.#members.set(pid, started);
    const living = processes.filter(({ pid, started }) => this.#members.get(pid) === started);
    for (const pid of [-this.#leader, ...living.map((member) => member.pid)]) {
      attempt(() => process.kill(pid, signal));
    }
  }

  end(): void {
    this.signal('SIGKILL');
    this.#watchdog.kill('SIGKILL');
  }
}

export interface Limit {
  readonly minutes: number;
  readonly interruption: AbortSignal;
}

export interface Invocation {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly input?: string;
  /** A variable that is undefined here is removed. */
  readonly env?: Record<string, string | undefined>;
  /** Each takes whole lines. */
  readonly onStdout: (lines: string) => void;
  readonly onStderr: (lines: string) => void;
}

const GRACE = 2 * SECOND;
const LONGEST_LINE = 8 * MB;

/** These would point a child at the supervisor's repository, identity or terminal. */
const NOT_INHERITED = Object.fromEntries(
  [
    'GIT_DIR',
    'GIT_WORK_TREE',
    'GIT_INDEX_FILE',
    'GIT_COMMON_DIR',
    'CLAUDE_PROJECT_DIR',
    'CLAUDECODE',
    'POPCORN_AGENT',
    'POPCORN_TEAM',
    'TMUX',
    'TMUX_PANE',
  ].map((name) => [name, undefined]),
);

export function shellCommand(command: string): Pick<Invocation, 'program' | 'args'> {
  return { program: '/bin/sh', args: ['-c', command] };
}

/** Calls `stop` with the cause when the time is up or the supervisor interrupts. Gives the way to cancel that. */
export function whenStopped({ minutes, interruption }: Limit, stop: (cause: string) => void): () => void {
  const timer = setTimeout(stop, minutes * MINUTE, `reached its time limit of ${count(minutes, 'minute')}`);
  const interrupt = (): void => stop('was interrupted before the step ended');
  interruption.addEventListener('abort', interrupt);
  if (interruption.aborted) queueMicrotask(interrupt);
  return () => {
    clearTimeout(timer);
    interruption.removeEventListener('abort', interrupt);
  };
}

function forwardLines(stream: Readable, onLines: (lines: string) => void): void {
  let rest = '';
  stream.setEncoding('utf8').on('data', (text: string) => {
    const end = text.lastIndexOf('\n');
    if (end >= 0) onLines(rest + text.slice(0, end));
    rest = end >= 0 ? text.slice(end + 1) : rest + text;
    if (rest.length < LONGEST_LINE) return;
    onLines(rest);
    rest = '';
  });
  stream.on('close', () => {
    if (rest !== '') onLines(rest);
  });
}

const START_FAILURES: Record<string, string> = {
  ENOENT: 'is not installed, or not on the PATH',
  EACCES: 'cannot be run: permission denied',
  E2BIG: 'cannot be given a packet this long as an argument',
};

/**
 * Runs a program in a session of its own, so with no terminal, and leaves none of its processes behind.
 * Gives null for success, and otherwise the rest of a sentence that starts with the program's name.
 */
export async function runProgram(invocation: Invocation, limit: Limit): Promise<string | null> {
  const { program, args, cwd, input = '', env } = invocation;
  const child = execa(program, args, {
    cwd,
    input,
    env: { ...NOT_INHERITED, PWD: cwd, ...env },
    detached: true,
    buffer: false,
    reject: false,
  });
  if (child.pid === undefined) {
    const { code = '', originalMessage = code } = await child;
    return START_FAILURES[code] ?? `could not be started: ${originalMessage}`;
  }
  const tree = new ProgramTree(child.pid);
  forwardLines(child.stdout, invocation.onStdout);
  forwardLines(child.stderr, invocation.onStderr);

  const stop: { cause?: string; timer?: NodeJS.Timeout } = {};
  const cancel = whenStopped(limit, (cause) => {
    stop.cause ??= cause;
    tree.signal('SIGTERM');
    stop.timer ??= setTimeout(() => tree.signal('SIGKILL'), GRACE);
  });
  const [exitCode, signal] = (await once(child, 'exit')) as [number | null, string | null];
  cancel();
  clearTimeout(stop.timer);
  tree.end();
  // A daemon that got away may hold the pipes open for ever.
  await Promise.race([child, sleep(GRACE, null, { ref: false })]);
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  await child;

  if (stop.cause !== undefined) return stop.cause;
  if (exitCode === 0) return null;
  return exitCode === null ? `was ended by ${signal ?? 'a signal'}` : `exited with ${exitCode}`;
}
