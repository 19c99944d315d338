import { editLine } from '../../src/protocols/pairing/formats/edits.ts';
import { FARE, repositoryProject, say, startTask } from '../protocols/code/support.ts';
import { commitFile, pair, plannedPair } from './pairing.ts';
import { MARKUP } from './recording.ts';

export const LONG_EVIDENCE = `${'Every fare is a tenth of the tariff. '.repeat(8)}The last words.`;
export const KEY_LINE = 'const KEY = \'sk-abc123\'; // </script><img src=x onerror="document.title=1"> ```';

/** A task with three objections: one that is right and fixed, one that is wrong, and one that is only called fixed. */
export function playObjections(project) {
  startTask(project, 'ada', 'bo', '--done-when', 'a trip in zone 1 costs 280');
  project.write('src/fare.ts', `${FARE.replace('250', '25')}${KEY_LINE}\n`);
  project.append('.popcorn-xp/context-store.log', editLine(Date.now(), 'ada', 'src/fare.ts', null));
  say(project, 'log', `ada: a lower fare ${MARKUP}`);
  project.session('diff', 'bo');

  say(
    project,
    'advice',
    'OBJECTION',
    'OBJ-1-01',
    'bo',
    `A digit is lost.\nFile: src/fare.ts:3\n${LONG_EVIDENCE}`,
  );
  project.write('src/fare.ts', project.read('src/fare.ts').replace('25', '240'));
  say(project, 'resolve', 'OBJ-1-01', 'FIXED', 'The base fare is 240 now');
  say(project, 'advice', 'OBJECTION', 'OBJ-1-02', 'bo', 'No zone gives NaN, at fare.ts line 3');
  say(project, 'resolve', 'OBJ-1-02', 'REJECTED', 'The line above it throws');
  say(project, 'advice', 'OBJECTION', 'OBJ-1-03', 'bo', 'There is a key in the code');
  say(project, 'resolve', 'OBJ-1-03', 'FIXED', 'Moved to the vault');

  project.write('README.md', 'Changed by sed.\n').git('commit', '-qm', 'Lower the fare', 'src');
  say(project, 'task-complete', '1', 'ada', 'done');
  return project;
}

/** The same in a team that nobody recorded. */
export const reviewedProject = () => playObjections(repositoryProject());

/** T1 is approved after an objection and with a flag. T2 changes its line, and is under review. */
export function approvedProject() {
  const project = plannedPair({ verify: 'true' });
  const step = (...args) => (pair(project, ...args), project.session('take-snapshots'));
  project.session('take-snapshots');
  commitFile(project, 'fare.txt', 'four a zone\n');
  step('ada', 'submit', 'Zones are priced');
  step('bo', 'say', `See ${project.path('fare.txt')} and ${project.env.HOME}/notes`);
  step('bo', 'advise', 'objection', 'Too dear');
  commitFile(project, 'fare.txt', 'two a zone\n');
  step('ada', 'answer', 'OBJ-1-01', 'fixed', 'Halved');
  step('bo', 'flag', '`fare()` now throws');
  step('bo', 'diff');
  step('bo', 'approve', 'Fair');
  commitFile(project, 'fare.txt', 'three a zone\n');
  step('bo', 'submit', 'Printed');
  return project;
}
