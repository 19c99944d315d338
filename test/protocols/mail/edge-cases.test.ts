import { expect, test } from 'vitest';
import { Project } from '../../support/project.ts';

function mailbox(project = new Project()) {
  project.ok('comms', 'init', 'ADA', 'BO');
  return Object.assign(project, {
    post: (as, args, options = {}) => project.ok('comms', 'post', ...args, '--as', as, options),
    owed: (as) =>
      JSON.parse(project.ok('comms', 'inbox', '--as', as, '--json')).map(({ subject }) => subject),
    held: () => project.status().holds.map(({ scope }) => scope),
  });
}

test.each(['UTC', 'Asia/Tokyo'])('a later grill does not undo a release made in %s', (TZ) => {
  const project = mailbox();
  project.post('BO', ['CLAIM', 'cache', '--files', 'src']);
  project.post('BO', ['RELEASE', 'done', '--files', 'src'], { env: { TZ } });
  project.ok('comms', 'grill', '--as', 'ADA', '--re', 'cache');
  expect(project.held()).toEqual([]);
});

test('a repeated question leaves the first answered, and one can answer oneself', () => {
  const project = mailbox();
  project.post('ADA', ['QUESTION', 'ready?']);
  project.post('BO', ['ANSWER', 'no', '--re', 'ready?']);
  project.post('ADA', ['QUESTION', 'ready?']);
  project.post('ADA', ['QUESTION', 'note to self', '--to', 'ADA']);
  project.post('ADA', ['ANSWER', 'seen', '--re', 'note to self']);
  expect([project.owed('BO'), project.owed('ADA'), project.status().warnings]).toEqual([['ready?'], [], []]);
});

test('only a release of "all" gives up every claim, and none lies outside the repository', () => {
  const project = mailbox();
  project.post('ADA', ['CLAIM', 'one', '--files', 'src/a', 'src/b']);
  expect(project.refused('comms', 'post', 'RELEASE', 'all parser tests pass', '--as', 'ADA')).toContain(
    'no claim',
  );
  for (const path of ['../outside', '/etc/hosts']) {
    expect(project.refused('comms', 'post', 'CLAIM', path, '--as', 'BO')).toContain('outside the repository');
  }
  expect(project.refused('agent', 'reserve', '{../x,lib}', '--as', 'BO')).toContain('outside the repository');
  project.post('ADA', ['RELEASE', 'all']);
  expect(project.held()).toEqual([]);
});

test('numbers in pasted output answer no question of a grill', () => {
  const project = mailbox();
  project.post('ADA', ['STATUS', 'cache done']);
  project.ok('comms', 'grill', '--as', 'BO', '--re', 'cache done');
  const body = '1. It ran:\n```\n2) parser fails\n3) cache fails\n```';
  project.post('ADA', ['EVIDENCE', 'run', '--re', 'GRILL', '--body', body]);
  expect(project.read('.agents/comms/ADA.md').match(/(?<=RISK: question )\d/g)).toEqual(['2', '3', '4', '5']);
});

test("audit reads a linked worktree's own history", () => {
  const project = mailbox(new Project().initGit());
  project.post('ADA', ['STATUS', 'cache done']);
  project.commit('Post');
  project.git('worktree', 'add', '-q', '../linked');
  const linked = new Project('linked', project);
  linked.write(
    '.agents/comms/ADA.md',
    linked.read('.agents/comms/ADA.md').replace('cache done', 'cache begun'),
  );
  linked.commit('Rewrite');
  expect([linked.run('comms', 'audit').exit, project.run('comms', 'audit').exit]).toEqual([1, 0]);
});

test('reserving an expired scope again is an incursion on whoever came meanwhile', () => {
  const project = new Project();
  project.ok('agent', 'reserve', 'src', '--as', 'amber', '--ttl', '5');
  project.ok('agent', 'reserve', 'src/a.ts', '--as', 'cobalt', { minutesLater: 10 });
  project.ok('agent', 'reserve', 'src', '--as', 'amber', { minutesLater: 11 });
  const { messages, attention } = project.status({ minutesLater: 11 });
  expect(messages.map(({ to }) => to).sort()).toEqual(['amber', 'cobalt']);
  expect(attention.find(({ kind }) => kind === 'incursion').text).toMatch(/^amber's src overlaps/);
});
