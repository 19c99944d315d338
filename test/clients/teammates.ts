import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import { ADAPTERS } from '../../src/clients/adapters.ts';
import { isDead } from '../../src/platform/processes.ts';
import { readClientSession } from '../../src/protocols/identity/client-sessions.ts';
import { hasWaiter, readWaking } from '../../src/protocols/messages/waking.ts';
import { pairProject } from '../support/project.ts';
import { tmuxOf } from '../support/tmux.ts';
import { codex } from './codex.ts';
import { DialogAnswerer } from './support-lead.ts';
import { connect } from './support.ts';

const TIMEOUT = { timeout: 90_000, interval: 100 };

export const eventually = (read, message) => expect.poll(read, { ...TIMEOUT, message });

/** ada drives T1, bo navigates and cy advises, with nothing due, and with hooks and a model for each client. */
export async function hookedTeam(...clients) {
  const project = pairProject().initGit();
  project.session('ready', 'bo', 'T1', 'risk_check', 'Zone 0 is falsy');
  project.session('cursor-ack', 'bo', 'T1', '99');
  project.session('review', 'cy');
  allowTools(project);
  const models = {};
  for (const client of clients) {
    project.ok('hooks', 'install', client.name);
    models[client.name] = await connect(project, client);
  }
  return { project, models };
}

/** Codex joins its daemon only when it is given no option that overrides its settings, so the human trusts its hooks. */
export const codexOnDaemon = { ...codex, interactiveArgs: [] };

/** Gives what the model was told at the start of a turn, and after each of its steps. */
export async function turn(model, begin, steps) {
  const before = model.log.length;
  model.script(steps);
  await begin();
  await eventually(() => model.log.length).toBeGreaterThan(before + steps.length);
  return model.log.slice(before).map(({ news }) => news);
}

/** Lets Claude Code run commands and write files unasked, so that only the hooks can refuse. */
export function allowTools(project) {
  project.write('.claude/settings.json', { permissions: { allow: ['Bash', 'Write', 'Edit'] } });
}

/** An agent in an interactive client, as its model and its waiter see it. */
export class Teammate {
  constructor(project, model, name) {
    Object.assign(this, { project, model, name });
  }

  /** Starts the client on the agent's brief, as the manual says, and waits until its first turn is over. */
  static async start(project, model, client, name, args = []) {
    const agent = new Teammate(project, model, name);
    const prompt = project.ok('brief', name);
    agent.pane = tmuxOf(project).open(
      [client.name, ...client.interactiveArgs, ...args, client.promptFlag, prompt],
      { env: { POPCORN_AGENT: name } },
    );
    // Only a pane that is bound is typed into.
    if (Object.keys(ADAPTERS[client.name].wake).length === 0) project.ok('bind', name, agent.pane.id);
    await new DialogAnswerer([agent.pane]).until(() => agent.requests.length > 0, TIMEOUT.timeout);
    await agent.rests();
    return agent;
  }

  get session() {
    return readClientSession({ root: this.project.root, team: null }, this.name);
  }

  get waiter() {
    return readWaking({ root: this.project.root, team: null }, this.name).waiter;
  }

  /** The model requests of its present conversation, where they name one. */
  get requests() {
    const id = this.session?.sessionId;
    return this.model.log.filter(({ session }) => (session ?? id) === id);
  }

  /** Waits until a turn has ended, and a waiter stands by. */
  async rests() {
    const { root } = this.project;
    const state = () => this.project.json(`.popcorn-xp/.console/presence/${this.name}.json`).turn;
    await eventually(() => state(), `${this.name} stops`).toMatchObject({
      state: 'resting',
      reason: 'stopped',
    });
    await eventually(() => hasWaiter({ root, team: null }, this.name), `${this.name} has a waiter`).toBe(
      true,
    );
  }

  /** Sends a prompt as the human, has the model take these steps, and gives what it was told after each. */
  async does(...steps) {
    const told = await turn(this.model, () => this.pane.send('Go on'), steps);
    await this.rests();
    return told;
  }

  /** Does `cause`, which must start a turn. Gives that turn's first request, and how many seconds it took to come. */
  async wokenBy(cause) {
    const before = this.requests.length;
    const { waiter } = this;
    cause();
    const causedAt = Date.now();
    await eventually(() => this.requests.length, `${this.name} is woken`).toBeGreaterThan(before);
    const request = this.requests[before];
    await eventually(() => isDead(waiter), 'the waiter ends').toBe(true);
    await this.rests();
    return { ...request, seconds: Math.max(0, (request.at - causedAt) / 1000) };
  }

  /** Does `cause`, and shows that no request follows. Only time can tell that: this is several times a wake's. */
  async notWokenBy(cause, time = 12_000) {
    const before = this.requests.length;
    cause();
    await delay(time);
    expect(this.requests.slice(before).map(({ news }) => news)).toEqual([]);
  }
}
