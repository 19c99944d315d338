import { describe, expect, test } from 'vitest';
import { codeProject, FARE, needsOf, numbered, say, startTask } from '../../protocols/code/support.ts';
import { pairProject } from '../../support/project.ts';
import { consoleOnProject } from '../support.tsx';

const CHEAP = FARE.replace('250', '25');

/** ada has logged a fare that is too low, and bo has objected. */
function objectedProject() {
  const project = codeProject().write('src/fare.ts', CHEAP);
  say(project, 'log', 'ada: a lower fare');
  say(project, 'advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'A digit is lost in src/fare.ts:3');
  return project;
}

describe('the Changes view', () => {
  test('has each task with its commits and what is uncommitted, and each checkpoint', async () => {
    const project = codeProject().write('src/fare.ts', CHEAP);
    say(project, 'log', 'ada: a lower fare');
    project.commit('Lower the fare');
    project.write('src/zones.ts', 'export const ZONES = 4;\n');
    say(project, 'log', 'ada: four zones');
    project.session('diff', 'bo');
    say(project, 'task-complete', '1', 'ada', 'done');
    startTask(project, 'bo', 'ada');

    const ui = consoleOnProject(project).type('8');
    await ui.shows('No code changed.');
    await ui.type('j').shows(/uncommitted +src\/zones.ts/, 'Lower the fare', '+   return 25 +', 'ZONES = 4');
    await ui.type('j').shows('Checkpoint by ada', 'ZONES = 4');
    expect(ui.screen).not.toContain('return 25');
    await ui.type('j').shows('+   return 25 +');
  });

  test('shows the working tree as it is, before any snapshot has it', async () => {
    const project = codeProject();
    const ui = consoleOnProject(project, { size: [80, 24] }).type('8');
    await ui.shows('No code changed.');
    project.write('src/fare.ts', CHEAP);
    await expect
      .poll(() => ui.type('z', 'z').screen)
      .toMatch(/bo has not seen 2 lines[^]*\+ {3}return 25 \+/);
  });

  test('names a file that it cannot show, and why', async () => {
    const project = codeProject().write('src/big.txt', numbered(60_000));
    say(project, 'log', 'ada: data');
    await consoleOnProject(project).type('8').shows('src/big.txt', 'it is over 512 KB');
  });

  test('says outside git that there is no code, as does d', async () => {
    const ui = consoleOnProject(pairProject());
    await ui.type('8').shows('not in a git repository');
    await ui.type('1', 'd').shows('Not done', 'not in a git repository');
  });
});

test('a checkpoint and an edit show their size, and Enter opens their diff', async () => {
  const project = codeProject().write('src/fare.ts', CHEAP);
  const edit = { tool_name: 'Edit', tool_input: { file_path: project.path('src/fare.ts') } };
  const event = { hook_event_name: 'PostToolUse', cwd: project.root, agent_id: 'a', agent_type: 'ada' };
  project.ok('hook', 'claude', { input: JSON.stringify({ ...event, ...edit }) });
  project.session('take-snapshots');
  project.write('src/zones.ts', 'export const ZONES = 4;\n');
  say(project, 'log', 'ada: fare and zones');

  const ui = consoleOnProject(project).type('3');
  await ui.shows(/src\/fare.ts +\+1 −1/, /fare and zones +\+2 −1/);
  ui.type('/', 'zones', 'enter', 'enter');
  await ui.shows('Checkpoint by ada', '+   return 25 +', 'ZONES = 4');
  ui.type('escape', 'escape', '/', 'edit', 'enter', 'enter');
  await ui.shows('Edit by ada', '+   return 25 +');
  expect(ui.screen).not.toContain('ZONES');
});

test('an objection keeps its lines as they were, and one key shows its fix', async () => {
  const project = objectedProject().write('src/fare.ts', FARE.replace('250', '240'));
  say(project, 'resolve', 'OBJ-1-01', 'FIXED', 'The base fare is 240 now');
  project.append('src/fare.ts', '// later\n');
  const ui = consoleOnProject(project).type('3', '/', 'digit', 'enter');
  await ui.type('d').shows('From OBJ-1-01 to its answer', 'A digit is lost', 'The base fare is 240 now');
  await ui.shows('-   return 25 +', '+   return 240 +');
  expect(ui.screen).not.toContain('later');
  await ui.type('escape', 'enter').shows(/3 │ +return 25 \+/, '+1 −1 in 1 file');
});

test('advice on a line of an older diff names that line where it is now', async () => {
  const project = codeProject().write('src/fare.ts', CHEAP);
  say(project, 'log', 'ada: a lower fare');
  project.write('src/fare.ts', `// one\n// two\n${CHEAP}`);
  say(project, 'log', 'ada: comments');

  const ui = consoleOnProject(project).type('8', 'G', 'enter', '/', 'return 25 ', 'enter', 'o');
  await ui.shows('Raise advice on src/fare.ts:5');
  await ui.type('Why so low?', 'enter').shows('Raised STR-1-01');
  expect(project.status().advice).toMatchObject([
    { author: 'lead', detail: 'Why so low?\nFile: src/fare.ts:5' },
  ]);
});

test('advice can be raised from a diff that fills the screen, but not in a read-only console', async () => {
  const project = objectedProject();
  const watching = consoleOnProject(project, { isReadOnly: true }).type('2', 'd', 'j', 'o');
  await watching.shows('return 25');
  expect(watching.screen).not.toMatch(/advise|Raise advice/);
  const ui = consoleOnProject(project).type('2', 'd', 'j', 'o', 'Name it better', 'enter');
  await ui.shows('Raised STR-1-01', 'return 25');
  expect(project.status().advice[1].detail).toBe('Name it better\nFile: src/fare.ts:1');
});

describe('what needs the lead opens on its code, and can be accepted', () => {
  test('FIXED with no change', async () => {
    const project = objectedProject();
    say(project, 'resolve', 'OBJ-1-01', 'FIXED', 'The base fare is 240 now');
    const ui = consoleOnProject(project).type('!');
    await ui.shows('From OBJ-1-01 to its answer', 'No code changed.');
    await ui.type('a').shows('Accepted OBJ-1-01');
    expect(needsOf(project, 'dismissed')).toEqual([]);
  });

  test('lines that the navigator has not seen', async () => {
    const project = codeProject().write('src/fare.ts', CHEAP);
    project.session('diff', 'bo');
    project.append('src/fare.ts', '// slipped in\n');
    say(project, 'task-complete', '1', 'ada', 'done');
    const ui = consoleOnProject(project).type('8', 'j');
    await ui.shows('T1, not seen by bo', '+ // slipped in');
    expect(ui.screen).not.toContain('+   return 25');
    await ui.type('a').shows('Accepted T1');
    expect(needsOf(project, 'unreviewed')).toEqual([]);
    await ui.type('a').shows('This change does not need you.');
  });
});
