import { expect, test } from 'vitest';
import { pairProject, TEAM } from '../../support/project.ts';
import { consoleOnProject } from '../support.tsx';

test('advice is raised under the next free ID, and resolved', async () => {
  const project = pairProject();
  const lead = consoleOnProject(project).type('o', 'Zone 0', 'alt+enter', 'is free', 'tab', 'o');
  await lead.shows('OBJ-1-01, which blocks every task');
  await lead.type('enter').shows('Raised OBJ-1-01', '■ 1 blocking');
  await lead.type('x', 'Children ride free', 'up', 'r', 'enter').shows('OBJ-1-01 is REJECTED');
  expect(project.read(`${TEAM}/ADVICE.md`)).toMatch(/Zone 0\nis free[^]*REJECTED[^]*Children ride free/);
});

test('an answer that comes too late is refused, and its words stay', async () => {
  const project = pairProject();
  project.session('advice', 'SMELL', 'SML-1-01', 'bo', 'Long function');
  const lead = consoleOnProject(project).type('x', 'Leave it');
  project.session('resolve', 'SML-1-01', 'INCORPORATED', 'Split');
  await lead.type('enter').shows(/Leave it[^]*✗ .*SML-1-01/);
});

test.each([
  [200, 50],
  [120, 40],
  [80, 24],
  [45, 50],
])('a long objection is whole, and there once, at %ix%i', (...size) => {
  const project = pairProject();
  project.session(
    'advice',
    'OBJECTION',
    'OBJ-1-01',
    'bo',
    `**Rounding** ${'happens twice. '.repeat(14)}Quayside`,
  );
  const { screen } = consoleOnProject(project, { size });
  expect(screen.match(/Rounding|Quayside|\*/g)).toEqual(['Rounding', 'Quayside']);
});
