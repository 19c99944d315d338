import { expect, test } from 'vitest';
import { as } from '../hooks/support.ts';
import { TEAM, teamProject } from '../support/project.ts';

function planned() {
  const project = teamProject();
  project.write('plan.md', '# Fares\n- Price a trip\n- Price a transfer\n').ok('plan', 'plan.md');
  expect(project.ok('auto', 'on')).toBe('Auto is on.\nada drives T1, and bo navigates.\n');
  return project;
}

const complete = (project, task, agent, outcome = 'done') =>
  project.session('task-complete', task, agent, outcome, as(agent));
const second = (project) => project.status().tasks[1];

test('a completed task seats the next with the rotation, the last asks for retros, and nothing closes the team', () => {
  const project = planned();
  complete(project, '1', 'ada');
  expect(second(project)).toMatchObject({ status: 'in_progress', driver: 'bo', navigator: 'ada' });
  complete(project, '1', 'bo');
  expect(second(project)).toMatchObject({ status: 'in_progress', driver: 'bo' });
  complete(project, '2', 'bo');
  const asked = project.status().messages.filter(({ category }) => category === 'RETRO');
  expect(asked.map(({ to }) => to)).toEqual(['ada', 'bo', 'cy']);
  for (const { to } of asked) project.session('retro', to, 'Checkpoints helped.', as(to));
  expect(project.has(`${TEAM}/.closed.json`)).toBe(false);
});

test.each([
  ['a failed task', (project) => complete(project, '1', 'ada', 'failed'), 'T1 ended as "failed"'],
  [
    'a task that an agent drops',
    (project) => project.session('task-abandon', '1', 'No data', as('ada')),
    'T1 was abandoned',
  ],
])('%s pauses it until the lead resumes it', (_, end, reason) => {
  const project = planned();
  end(project);
  expect(second(project).status).toBe('open');
  expect(project.ok('auto')).toContain(reason);
  expect(project.status().attention).toContainEqual(
    expect.objectContaining({ subject: 'auto', text: expect.stringContaining(reason) }),
  );
  project.ok('auto', 'on');
  expect(second(project).status).toBe('in_progress');
});

test('an escalation pauses it until the lead has decided', () => {
  const project = planned();
  project.session('escalate', '1', 'bo', 'The fares belong in the database', as('bo'));
  complete(project, '1', 'ada');
  expect(project.ok('auto')).toContain('bo has escalated');
  project.ok('decide', 'continue', 'Keep the table');
  project.session('log', 'ada: heard', as('ada'));
  expect(second(project).status).toBe('in_progress');
});

test('switched off, it seats nobody', () => {
  const project = planned();
  expect(project.ok('auto', 'off')).toBe('Auto is off.\n');
  complete(project, '1', 'ada');
  expect(second(project).status).toBe('open');
});
