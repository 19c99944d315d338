import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { attempt } from '../../../platform/errors.ts';
import { groupBy } from '../../../platform/lists.ts';

/** The processes below `leader` or in its session, where the system has `/proc`. Some may have left its group. */
function offspringOf(leader: number): number[] {
  const processes = (attempt(() => readdirSync('/proc')) ?? []).flatMap((name) => {
    const stat = /^\d+$/.test(name) ? attempt(() => readFileSync(`/proc/${name}/stat`, 'utf8')) : undefined;
    const [, parent, , session] = stat?.slice(stat.lastIndexOf(')') + 2).split(' ') ?? [];
    return stat ? [{ pid: Number(name), parent: Number(parent), session: Number(session) }] : [];
  });
  const children = groupBy(processes, ({ parent }) => parent);
  const found = new Set(processes.filter(({ session }) => session === leader).map(({ pid }) => pid));
  for (const pid of found) for (const child of children.get(pid) ?? []) found.add(child.pid);
  return [...found];
}

/** Everything that was started by one process, which leads a session of its own. */
export class ProcessTree {
  readonly #leader: number;
  readonly #members = new Set<number>();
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
    for (const pid of offspringOf(this.#leader)) this.#members.add(pid);
    for (const pid of [-this.#leader, ...this.#members]) attempt(() => process.kill(pid, signal));
  }

  end(): void {
    this.signal('SIGKILL');
    this.#watchdog.kill('SIGKILL');
  }
}
