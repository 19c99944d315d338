import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { attempt } from '../../src/platform/errors.ts';
import { hasWaiter } from '../../src/protocols/messages/waking.ts';
import { answerOf, bash, hook } from '../support/hook-events.ts';
import { pairProject, POPCORN, running } from '../support/project.ts';

/** The options that make an event, or a command, come from an agent's own client. */
export const as = (agent) => ({ env: { POPCORN_AGENT: agent } });

/** Sends an event from the agent's main session. */
export function hookAs(project, agent, event, options = {}) {
  return hook(project, { session_id: `session-of-${agent}`, ...event }, { ...as(agent), ...options });
}

/** What the agent is told at its next tool call. */
export const hears = (project, agent) => hookAs(project, agent, bash('ls')).context;

/** A pair at work, with nothing due. */
export function settledPair(...initOptions) {
  const project = pairProject(...initOptions);
  project.session('state', 'ada', 'driver', 'driving', '1', '-', 'Zones');
  project.session('ready', 'bo', '1', 'risk_check', 'Zone 0');
  project.session('cursor-ack', 'bo', '1', '99');
  return project;
}

/** A process that passes for a client. `words` follow its name on its command line. */
export class StandInClient {
  /** A file that it opens before its next hook, and keeps open. */
  holds = null;
  #answers = new Map();

  constructor(project, client, { agent, words = '', env = {} } = {}) {
    Object.assign(this, { project, client, session: `session-of-${agent}` });
    const child = spawn(process.execPath, [join(import.meta.dirname, 'stand-in-client.cjs')], {
      argv0: `${client} ${words}`.trim(),
      detached: true,
      cwd: project.root,
      env: { ...project.env, ...(agent && as(agent).env), ...env },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    child.on('message', ({ id, ...result }) => this.#answers.get(id)(answerOf(result)));
    this.process = running(child);
    onTestFinished(async () => {
      // Its hooks go with it, and no waiter may write while the project is removed.
      attempt(() => process.kill(-child.pid, 'SIGKILL'));
      await expect.poll(() => hasWaiter({ root: project.root, team: null }, agent ?? '')).toBe(false);
    });
  }

  /** Runs the hook on an event, which may be just a name, and gives its answer. */
  send(event, ...flags) {
    const fields = typeof event === 'string' ? { hook_event_name: event } : event;
    const input = JSON.stringify({ session_id: this.session, cwd: this.project.root, ...fields });
    const id = this.#answers.size;
    this.process.child.send({ id, args: [POPCORN, 'hook', this.client, ...flags], input, holds: this.holds });
    return new Promise((resolve) => this.#answers.set(id, resolve));
  }

  async kill() {
    this.process.child.kill('SIGKILL');
    await this.process.exited;
  }
}
