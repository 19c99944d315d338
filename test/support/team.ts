import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Project } from './project.ts';
import { Pane, tmuxOf } from './tmux.ts';

const STAND_IN = join(import.meta.dirname, 'stand-in.cjs');

export const PAIR = ['--agent', 'ada=claude', '--agent', 'bo=codex'];
export const PLAN = '# Price ferry trips\n\n- Charge children half\n  Files: src/fare.js\n- Name the zones\n';

/** Puts stand-ins for the clients on the project's PATH. */
export function withStandIns(project, clients = ['claude', 'codex']) {
  project.env.STAND_IN_LOG = join(project.base, 'stand-in.log');
  for (const client of clients) {
    // Codex's waiter calls `codex queue`.
    const script = `#!/bin/sh\n[ "$1" = queue ] || [ "$1" = --version ] || exec node ${JSON.stringify(STAND_IN)} ${client} "$@"\n`;
    fs.writeFileSync(join(project.env.PATH, client), script, { mode: 0o755 });
  }
  return project;
}

function noted({ env }) {
  const text = fs.existsSync(env.STAND_IN_LOG) ? fs.readFileSync(env.STAND_IN_LOG, 'utf8') : '';
  return text.split('\n').slice(0, -1).map(JSON.parse);
}

/** The lines that the stand-ins have been sent. */
export function linesSent(project) {
  return noted(project).flatMap(({ line }) => line ?? []);
}

/** Waits until the agent's client has come to its prompt `times` times, and gives how it was last started. */
export async function started(project, agent, times = 1) {
  const starts = () => noted(project).filter(({ env }) => env?.POPCORN_AGENT === agent);
  await expect.poll(() => starts().length).toBe(times);
  return starts().at(-1);
}

/** The pane that `up` gave an agent. */
export function paneOf(project, agent) {
  const { pane } = project.status().agents.find(({ name }) => name === agent);
  return new Pane(tmuxOf(project), pane);
}

/** What `up` has started, by the titles of its panes. */
export function partsUp(project) {
  const titles = tmuxOf(project).run('list-panes', '-a', '-F', '#{@popcorn-title}');
  return titles.split('\n').filter(Boolean).sort();
}

/** A repository with stand-ins and a tmux server, in which no team is up yet. */
export function bareProject(name) {
  const project = withStandIns(new Project(name).initGit()).write('../plan.md', PLAN);
  tmuxOf(project);
  return project;
}

/** The team `ferry`, with ada on Claude Code and bo on Codex, both at their prompts. */
export async function runningPair(...flags) {
  const project = bareProject();
  const said = project.ok('up', 'ferry', ...PAIR, '--detach', ...flags);
  return { project, said, ada: await started(project, 'ada'), bo: await started(project, 'bo') };
}
