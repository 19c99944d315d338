import { Project, TEAM } from '../../support/project.ts';

export const JOURNAL = `${TEAM}/.code/snapshots.jsonl`;

export const FARE = `export function fare(zone) {
  if (!zone) throw new Error('no zone');
  return 250 + zone * 40;
}
`;

export const numbered = (amount, word = 'line') =>
  Array.from({ length: amount }, (_, index) => `${word} ${index + 1}\n`).join('');

/** A repository whose team `ferry` has no task yet. */
export function repositoryProject(files = {}) {
  const project = new Project().initGit();
  for (const [path, text] of Object.entries({ 'src/fare.ts': FARE, '.gitignore': '.env\n', ...files })) {
    project.write(path, text);
  }
  project.commit('Add the fare');
  project.ok('init', 'ferry', '--agents', 'ada,bo');
  return project;
}

/** Runs an agent's command, and waits for its snapshot as the seconds between a real agent's commands would. */
export function say(project, ...args) {
  const stdout = project.session(...args);
  project.session('take-snapshots', typeof args.at(-1) === 'object' ? args.at(-1) : {});
  return stdout;
}

export function startTask(project, driver = 'ada', navigator = 'bo', ...more) {
  const seats = ['--driver', driver, '--navigator', navigator, '--advisor', '-'];
  project.ok('assign', '--title', 'Price a trip', ...seats, '--files', 'src', ...more);
  project.session('take-snapshots');
  return project;
}

/** T1 under way in a repository: ada drives `src`, and bo navigates. */
export const codeProject = (files) => startTask(repositoryProject(files));

export const needsOf = (project, kind) => project.status().attention.filter((need) => need.kind === kind);

/** The lines that a unified diff adds and removes. */
export const changedLines = (diff) => diff.split('\n').filter((line) => /^[+-](?![+-]{2} )/.test(line));
