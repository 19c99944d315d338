import { test } from 'vitest';
import { pairProject, teamProject } from '../support/project.ts';
import { survivesEveryFailure } from './support.ts';

function planned() {
  const project = teamProject().write('plan.md', '# Fares\n- Price a trip\n');
  project.ok('plan', 'plan.md');
  return project;
}

function withAuto() {
  const project = planned();
  project.ok('auto', 'on');
  return project;
}

test.each([
  ['auto on', planned],
  ['auto off', withAuto],
  ['nudge --all Commit', pairProject],
])('%s', (command, start) => survivesEveryFailure(start(), command.split(' ')), 600_000);
