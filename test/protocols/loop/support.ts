import fs from 'node:fs';
import { join } from 'node:path';
import { Project } from '../../support/project.ts';

export const SPEC = '# Greeting\n\nThe project gets a file that says hello.\n';
export const PLAN = '# Plan\n\n## Files\n\n- greeting.txt\n\n## Verification\n\nLook for the word.\n';
export const VERIFY = 'grep hello greeting.txt';

const USUAL = {
  spec: `printf '${SPEC}' > "$POPCORN_OUTPUT"`,
  plan: `printf '${PLAN}' > "$POPCORN_OUTPUT"`,
  build: 'echo hello > greeting.txt',
};

/** A repository whose loops are run by shell scripts, one for each stage, which a test can change as it goes. */
export class LoopProject extends Project {
  constructor(stages = {}) {
    super();
    this.initGit();
    this.script({ ...USUAL, ...stages });
    this.executor = `cat > ${this.base}/packet; . ${this.base}/$POPCORN_STAGE.sh`;
  }

  script(stages) {
    for (const [stage, text] of Object.entries(stages)) this.write(`../${stage}.sh`, `${text}\n`);
  }

  /** A program on the project's PATH. */
  install(name, script) {
    fs.writeFileSync(join(this.base, 'bin', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  startArgs(id = 'greet', ...options) {
    return [
      'loop',
      'start',
      id,
      '--objective',
      'Say hello',
      '--verify',
      VERIFY,
      '--run',
      this.executor,
      ...options,
    ];
  }

  /** Starts the loop `greet`, and approves every gate before `gate`. */
  reach(gate, ...options) {
    this.ok(...this.startArgs('greet', ...options));
    const approvals = ['spec', 'plan', 'qa', 'merge'].indexOf(gate);
    for (let done = 0; done < approvals; done += 1) this.ok('loop', 'approve', 'greet');
    return this;
  }

  loop(id = 'greet') {
    return JSON.parse(this.ok('loop', 'show', id, '--json'));
  }

  /** The project's copy of the loop's state, which costs no process to read. */
  shown(id = 'greet') {
    const path = `.popcorn-xp/.console/loops/${id}/state.json`;
    return this.has(path) ? this.json(path) : null;
  }

  inWorktree(path) {
    return join(this.shown().worktree, path);
  }

  lastPacket() {
    return this.read('../packet');
  }

  /** The process IDs that a script has written to `pids`, once there are that many. */
  pids(amount) {
    const pids = this.has('../pids') ? this.read('../pids').split('\n').slice(0, -1).map(Number) : [];
    return pids.length === amount ? pids : null;
  }
}

export function codes(loop) {
  return loop.findings.map(({ severity, code }) => `${severity} ${code}`);
}

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // A zombie takes signals until it is reaped, which in a container may be never.
    return !fs.existsSync('/proc/self') || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
