import { expect, test, vi } from 'vitest';
import { clones, owed } from '../protocols/mail/clones.ts';
import { Project } from '../support/project.ts';
import { survivesEveryFailure } from './support.ts';

vi.setConfig({ testTimeout: 600_000 });

const JOINED = ['agent join --register amber', 'agent join --register cobalt'];
const MAILBOX = ['comms init AMBER COBALT', 'comms post STATUS Migrated --as COBALT'];

function projectAfter(commands) {
  const project = new Project().initGit();
  for (const command of commands) project.ok(...command.split(' '));
  return project;
}

test.each([
  ['agent join --register amber', []],
  ['agent reserve src --as amber', JOINED],
  ['agent heartbeat --as amber', []],
  ['agent release src --as amber', [...JOINED, 'agent reserve src --as amber']],
  ['agent send Yours --to broadcast --category HANDOFF --as amber', JOINED],
  ['comms init AMBER COBALT', []],
  ['comms post CLAIM Cache --files src --as AMBER', MAILBOX],
  ['comms grill --as AMBER --re Migrated', MAILBOX],
])('%s', (command, earlier) => survivesEveryFailure(projectAfter(earlier), command.split(' ')));

test('agent reserve, as an incursion', () => {
  const project = projectAfter([...JOINED, 'agent reserve src --as amber']);
  // Handing the invader its own notice comes afterwards. Until that succeeds, it waits in the inbox.
  const partly = ({ stderr }) => {
    expect(stderr).toContain('the command took effect');
    const { holds, messages } = project.status();
    expect([holds.length, messages.map(({ to }) => to).sort()]).toEqual([2, ['amber', 'cobalt']]);
  };
  survivesEveryFailure(project, ['agent', 'reserve', 'src/lib', '--as', 'cobalt'], { partly });
});

test('agent ack', () => {
  const project = projectAfter([...JOINED, 'agent send Yours --to cobalt --category HANDOFF --as amber']);
  survivesEveryFailure(project, ['agent', 'ack', project.status().messages[0].id, '--as', 'cobalt']);
});

test.each(['agent join --adopt amber', 'agent reserve src --takeover-stale --as cobalt'])('%s', (command) => {
  const project = projectAfter([...JOINED, 'agent reserve src --task T1 --as amber']);
  project.configure({ snapshots: false, thresholds: { idleMinutes: 0.0001, staleMinutes: 0.0002 } });
  survivesEveryFailure(project, command.split(' '));
});

test.each([
  ['only mail', () => {}],
  ['an unpushed commit', (here) => here.write('draft.txt', 'mine\n').commit('Draft')],
])('comms sync, with %s', (_, prepare) => {
  const { here, there } = clones();
  prepare(here);
  here.ok('comms', 'post', 'QUESTION', 'Cents?', '--as', 'ADA');
  const partly = ({ stderr }) => {
    expect(stderr).toContain('popcorn comms sync');
    expect(here.git('diff', '--cached', '--name-only')).toBe('');
    here.ok('comms', 'sync', '--as', 'ADA');
    there.git('fetch', '-q');
    expect(owed(there, 'BO')).toEqual(['Cents?']);
    expect(there.git('log', '--remotes', '--format=%s')).not.toContain('Draft');
  };
  survivesEveryFailure(here, ['comms', 'sync', '--as', 'ADA'], { partly });
});
