import { Project } from './project.ts';

export const PLAN = '# Ferry fares\n- Price a trip\n  Zones cost 2 each.\n- Print a ticket\n';

/** A repository whose team `ferry` has auto on: ada drives the first of two tasks, and bo navigates. */
export function plannedPair({ verify = null, plan = PLAN } = {}) {
  const project = new Project().initGit();
  project.ok('init', 'ferry', '--agents', 'ada,bo');
  project.write('../plan.md', plan).ok('plan', '../plan.md');
  if (verify !== null) project.run('verify', '--run', verify);
  project.ok('auto', 'on');
  return project;
}

/** Runs `pair` as an agent, and gives its exit code and all that it printed. */
export function pair(project, agent, ...words) {
  const options = typeof words.at(-1) === 'object' ? words.pop() : {};
  const { exit, stdout, stderr } = project.run('pair', ...words, {
    env: { POPCORN_AGENT: agent },
    ...options,
  });
  return { exit, said: stdout + stderr };
}

export function commitFile(project, path, text) {
  project.write(path, text).commit(`Write ${path}`);
}
