import { test } from 'vitest';
import { pairProject, TEAM, teamProject } from '../support/project.ts';
import { afterSpeaking } from './heard-from.ts';
import { survivesEveryFailure } from './support.ts';

function after(...args) {
  return () => {
    const project = pairProject();
    project.ok(...args);
    return project;
  };
}

const withLedger = (text) => () => pairProject().write(`${TEAM}/ADVICE.md`, text);
const withHistory = () =>
  after('retro', 'draft')().write('.popcorn-xp/context-store.log', '10:00:00 EDIT ada a.ts\n');

test.each([
  ['plan plan.md', () => teamProject().write('plan.md', '# Fares\n- Price\n')],
  ['pause', pairProject],
  ['resume', after('pause')],
  ['down --agent bo', pairProject],
  ['verify --clear', after('verify', '--run', 'true')],
  ['decide reset', after('session', 'escalate', '1', 'bo', 'Wrong')],
  ['settle objection', withLedger('OBJECTION: wrong\n')],
  ['settle files', withLedger('\0')],
  ['dismiss T1', after('session', 'task-complete', '1', 'bo', 'done')],
  ['session escalate 1 bo Wrong', pairProject],
  ['pair --as ada submit Priced', pairProject],
  ['pair --as bo approve', after('pair', '--as', 'ada', 'submit', 'Priced')],
  ['pair --as bo flag Breaking', pairProject],
  ['session close --force', withHistory],
])('%s', (command, start) => {
  const args = command.split(' ');
  survivesEveryFailure(start(), args, { incidental: afterSpeaking(args) });
});
