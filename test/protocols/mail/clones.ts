import { Project } from '../../support/project.ts';

export const BOX = '.agents/comms';

/** Two clones of one remote, whose main branch has a mailbox for ADA and BO. */
export function clones() {
  const here = new Project('here').initGit();
  here.ok('comms', 'init', 'ADA', 'BO');
  here.commit('Mailbox');
  here.git('init', '-q', '--bare', '-b', 'main', '../remote.git');
  here.git('remote', 'add', 'origin', '../remote.git');
  here.git('push', '-qu', 'origin', 'main');
  here.git('clone', '-q', '../remote.git', '../there');
  return { here, there: new Project('there', here), remote: new Project('remote.git', here) };
}

export function owed(project, as) {
  return JSON.parse(project.ok('comms', 'inbox', '--as', as, '--json')).map(({ subject }) => subject);
}
