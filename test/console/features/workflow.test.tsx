import { describe, expect, test } from 'vitest';
import { pairProject, TEAM, teamProject } from '../../support/project.ts';
import { consoleOnProject } from '../support.tsx';

const kinds = (project) => project.status().attention.map(({ kind }) => kind);

describe('a line that may be an objection', () => {
  const withDoubts = () =>
    pairProject().write(
      `${TEAM}/ADVICE.md`,
      '# Advice\nbo: OBJECTION: zone 0 is free\n\nOBJECTION: a joke\n',
    );

  test('is settled by one key, as an objection or as text', async () => {
    const project = withDoubts();
    const lead = consoleOnProject(project).type('!');
    await lead.shows('Settle ADVICE.md line 2', '1 more', 'it is an objection');
    await lead.type('o').shows('Raised OBJ-1-01');
    await lead.type('W').shows('Settle ADVICE.md line 4');
    await lead.type('t').shows('Settled line 4 of ADVICE.md as text');
    expect(kinds(project)).toEqual(['objection']);
    await lead.type('W').shows('Nothing is in doubt');
  });

  test('is not settled when another has taken its place meanwhile', async () => {
    const project = withDoubts();
    const lead = await consoleOnProject(project).type('W').shows('Settle ADVICE.md line 2');
    project.write(`${TEAM}/ADVICE.md`, '# Advice\nOBJECTION: data is lost\n');
    await lead.type('t').shows('ADVICE.md has changed meanwhile');
    expect(kinds(project)).toContain('unreadable');
  });

  test('a ledger that cannot be read is set aside, from the close-check too', async () => {
    const project = pairProject().write(`${TEAM}/ADVICE.md`, '\0');
    const lead = await consoleOnProject(project).type('c', 'enter').shows('Settle ADVICE.md', 'NUL bytes');
    await lead.type('y').shows('No objection is open');
    expect(kinds(project)).not.toContain('unreadable');
  });
});

test('an escalation is read and decided, and a redirection needs its direction', async () => {
  const project = pairProject();
  project.session('escalate', '1', 'bo', 'A formula cannot match the **tariff**');
  const lead = await consoleOnProject(project)
    .type('w')
    .shows(/bo escalated[^]*cannot match the tariff/);
  await lead.type('enter').shows('✗ The new direction is empty');
  await lead.type('tab', 'Use the table', 'enter').shows('Decided to redirect T1, and told ada, bo and cy');
  expect(project.read(`${TEAM}/LOG.md`)).toMatch(/the lead decided to redirect\nUse the table/);
  await lead.type('w').shows('Nothing is escalated');
});

describe('the verification', () => {
  test('is chosen and run, opens on its failure, and shows in the close-check', async () => {
    const project = pairProject();
    const lead = consoleOnProject(project, { size: [80, 24] });
    project.write(
      'check',
      'i=0; while [ $i -lt 500 ]; do echo $((i+=1)); done; echo zone 0 is wrong; test -f fixed',
    );
    lead.type('V', '. ./check', 'enter');
    await lead.shows('failed: it exited with 1', /500 +│\n│ zone 0 is wrong/, 'change the command');
    project.write('fixed', '');
    await lead.type('enter').shows('passed in', 'change the command');
    await lead.type('escape', 'c').shows(/✓ +Verification: . .\/check passed/);
  });

  test('goes on behind the console, and can be stopped', async () => {
    const project = pairProject();
    const lead = await consoleOnProject(project)
      .type('V', `echo be""gun; "${process.execPath}" -e "setTimeout(() => {}, 600000)"`, 'enter')
      .shows('begun');
    await lead.type('escape', 'E').shows('What remains');
    await lead.type('escape', 'V').shows('running…');
    await lead.type('s').shows('has not been run');
    expect(project.has(`${TEAM}/verify.log`)).toBe(false);
  });
});

test('a plan is shown before it is added, what it left out is named, and a wrong path stays in the form', async () => {
  const project = teamProject().write(
    'my plan.md',
    '# Fares\r\n\r\n1. Price\r\n   After: T9\r\n2. Print\r\n',
  );
  const lead = await consoleOnProject(project).type('T', "'my plan.m", 'enter').shows('✗ Cannot read');
  await lead.type("d'", 'enter').shows('Would add 2 tasks', /line \d: After.*T9/);
  expect(project.status().tasks).toEqual([]);
  await lead.type('enter').shows('Added 2 tasks');
  expect(project.status().tasks.map(({ title }) => title)).toEqual(['Price', 'Print']);
});

test('a notice is dismissed, and what blocks is not', async () => {
  const project = pairProject();
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Rounds down');
  project.session('advice', 'OBJECTION', 'OBJ-1-02', 'bo', 'Zone 0 is free');
  project.session('resolve', 'OBJ-1-01', 'REJECTED');
  const lead = await consoleOnProject(project).type('I').shows('Dismissed: OBJ-1-01');
  await lead.type('I').shows('There is no notice to dismiss');
  expect(kinds(project)).toEqual(['objection']);
});

test('the close-check warns of an unfilled retro and an escalation, and gives the summary', async () => {
  const project = pairProject();
  project.session('escalate', '1', 'bo', 'Wrong');
  project.session('task-complete', '1', 'ada', 'done', 'Zones are priced');
  project.ok('retro', 'draft');
  const lead = await consoleOnProject(project)
    .type('c')
    .shows(/○ +bo's escalation of T1/, /○ +RETRO.md has \d+ placeholders/);
  await lead.type('s').shows('What was done', 'Zones are priced', 'has no passing verification');
});
