import { test } from 'vitest';
import { Project } from '../support/project.ts';
import { survivesEveryFailure } from './support.ts';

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
  ['agent release src --as amber', [...JOINED, 'agent reserve src --as amber']],
  ['agent send Yours --to broadcast --category HANDOFF --as amber', JOINED],
  ['comms init AMBER COBALT', []],
  ['comms post CLAIM Cache --files src --as AMBER', MAILBOX],
  ['comms grill --as AMBER --re Migrated', MAILBOX],
])('%s', (command, earlier) => survivesEveryFailure(projectAfter(earlier), command.split(' ')));

test('agent ack', () => {
  const project = projectAfter([...JOINED, 'agent send Yours --to cobalt --category HANDOFF --as amber']);
  survivesEveryFailure(project, ['agent', 'ack', project.status().messages[0].id, '--as', 'cobalt']);
});
