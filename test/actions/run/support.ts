import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { attempt } from '../../../src/platform/errors.ts';
import { withSandboxTools } from '../../support/fence.ts';
import { findProgram } from '../../support/project.ts';
import { bareProject } from '../../support/team.ts';

export const canSandbox = findProgram('bwrap') && findProgram('socat');
export const AGENTS = ['--agent', 'ada=claude,bo=claude'];

/** A project with the plan `../fares.md`, whose stand-ins stay in their turn while the test acts for them. */
export function projectToRun() {
  const project = withSandboxTools(bareProject()).write('../fares.md', '# Fares\n- Price a trip\n');
  project.env.STAND_IN_FAULT = 'busy';
  onTestFinished(() => attempt(() => project.run('down', '--force', '--team', 'fares')));
  return project;
}

export function startRun(project, ...args) {
  const child = project.start('run', '../fares.md', '--json', ...args);
  return Object.assign(child, {
    shows: (wanted) => expect.poll(() => child.stdout + child.stderr, { timeout: 90_000 }).toMatch(wanted),
    result: async () => ({ exit: await child.exited, ...JSON.parse(child.stdout.trim().split('\n').at(-1)) }),
  });
}

/** Acts as the agents do, in the worktree in which one of them was started. */
export function actorsIn(project, { cwd }) {
  const pair = (agent, ...words) => project.ok('pair', ...words, { cwd, env: { POPCORN_AGENT: agent } });
  const write = (path, text) => project.write(join('..', cwd.slice(project.base.length), path), text);
  async function doTask(driver, navigator, path) {
    pair(navigator, 'ready', 'Mind the edges');
    write(path, 'fine\n');
    pair(driver, 'submit', `Add ${path}`);
    const approve = () => project.run('pair', 'approve', { cwd, env: { POPCORN_AGENT: navigator } }).exit;
    await expect.poll(approve, { timeout: 90_000, interval: 300 }).toBe(0);
  }
  return { pair, write, doTask };
}
