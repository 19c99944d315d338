import { expect, test } from 'vitest';
import { pairProject, Project } from '../../support/project.ts';
import { consoleOnProject } from '../support.tsx';

const task = (project, id) => project.status().tasks.find((each) => each.id === id);

test('a task is created and assigned, with the outcome shown first', async () => {
  const project = new Project();
  project.ok('init', 'ferry', '--agents', 'ada,bo');
  const lead = consoleOnProject(project).type('a', 'Price a trip', 'tab', 'Every zone has a fare');
  lead.type('tab', 'tab', 'src/fare.ts, test', 'tab', 'b');
  await lead.shows('Outcome: T1 Price a trip: driver bo');
  await lead.type('enter').shows('Driver · bo', 'src/fare.ts  test');
  expect(task(project, 'T1')).toMatchObject({ title: 'Price a trip', driver: 'bo', navigator: 'ada' });
});

test('a second task waits, unseated, for the one under way', async () => {
  const project = pairProject();
  await consoleOnProject(project).type('A', 'Transfers', 'tab', 'tab', 'T1', 'enter').shows('0/2 done');
  expect(task(project, 'T2')).toMatchObject({ title: 'Transfers', driver: null });
});

test('a seat is released', async () => {
  const project = pairProject();
  await consoleOnProject(project).type('2', 'u', 'right', 'enter').shows('bo has left T1');
  expect(task(project, 'T1')).toMatchObject({ driver: 'ada', navigator: null });
});

test('a task is abandoned with its reason, and then says why it cannot be again', async () => {
  const project = pairProject();
  const lead = await consoleOnProject(project)
    .type('2', 'D', 'Out of time', 'enter')
    .shows('T1 is abandoned');
  await lead.shows(/outcome +Out of time/);
  await lead.type('D').shows('Not done', 'T1 is already abandoned');
  expect(task(project, 'T1').status).toBe('abandoned');
});

test('the view opens on the task under way, whose detail has its duration, advice and checkpoints', async () => {
  const project = pairProject();
  project.session('task-complete', '1', 'ada', 'done');
  project.session('task-init', '2');
  project.session('task-claim', '2', 'bo', 'driver');
  project.session('log', 'bo: transfers are **free**');
  project.session('advice', 'SMELL', 'SML-2-01', 'ada', 'Long function');
  const lead = consoleOnProject(project).type('2');
  await lead.shows(
    /under way · for \d+s[^]*SML-2-01 open Long function[^]*Checkpoints[^]*bo transfers are free/,
  );
  await lead.type('k').shows(/done · took \d+s/);
});

test('a title shows without its Markdown marks', async () => {
  const project = new Project();
  project.ok('init', 'ferry', '--agents', 'ada,bo');
  project.ok('assign', '--title', 'Round **once** in `total`', '--driver', 'ada', '--navigator', 'bo');
  const lead = await consoleOnProject(project)
    .type('2')
    .shows(/title +Round once in total/);
  expect(lead.screen).not.toMatch(/\*\*|`/);
});

test('a waiting task is edited, moved, made the next, dropped and reopened', async () => {
  const project = pairProject().write('plan.md', '- Print\n- Refund\n- Transfer\n');
  project.ok('plan', 'plan.md');
  const lead = consoleOnProject(project).type('2', 'G', 'e', 's', 'enter');
  await lead.shows('T4 is changed.');
  await lead.type('K').shows('T4 comes before T3');
  await lead.type('N').shows('T4 is next');
  await lead.type('D', 'enter').shows('T4 is abandoned');
  await lead.type('O', 'enter').shows('T4 waits again');
  expect(project.status().tasks.map(({ title }) => title)).toEqual([
    'Price a trip',
    'Transfers',
    'Print',
    'Refund',
  ]);
});

test('a task that a pair has finished is reopened as a new one, which those after it wait for', async () => {
  const project = pairProject();
  project.ok('assign', '--title', 'Print', '--after', 'T1');
  project.session('task-complete', '1', 'ada', 'done');
  await consoleOnProject(project).type('2', 'g', 'O', 'Zone 0 is free', 'enter').shows('reopened as T3');
  expect(project.status().tasks).toMatchObject([
    { id: 'T1', status: 'done' },
    {
      id: 'T3',
      title: 'Price a trip',
      status: 'open',
      description: expect.stringContaining('Zone 0 is free'),
    },
    { id: 'T2', after: ['T3'] },
  ]);
});
