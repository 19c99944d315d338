import { spawn } from 'node:child_process';
import { attempt } from './errors.ts';
import { allProcesses, offspringOf } from './process-table.ts';

/** Everything that was started by one process, which leads a session of its own. */
export class ProgramTree {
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
