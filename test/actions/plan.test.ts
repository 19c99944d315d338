import { describe, expect, test } from 'vitest';
import { hookAs } from '../hooks/support.ts';
import { TEAM, teamProject } from '../support/project.ts';

const PLAN =
  '# Sell tickets\nOnline only.\n\n- [ ] Price a trip\n  In cents.\n  Files: src/fare.ts\n- [ ] Print a ticket\n  After: 1\n';
const planned = (text = PLAN) => {
  const project = teamProject().write('plan.md', text);
  project.ok('plan', 'plan.md');
  return project;
};
const again = (project, text, ...flags) => project.write('plan.md', text).ok('plan', 'plan.md', ...flags);
const tasks = (project) => project.status().tasks.map(({ id, title, status }) => `${id} ${title} ${status}`);
const inbox = (project, agent) => project.read(`.popcorn-xp/.console/inbox/${agent}.jsonl`);

describe('popcorn plan', () => {
  test('adds the tasks once, seats nobody, and briefs the pair', () => {
    const project = planned();
    const before = project.snapshot();
    expect(project.ok('plan', 'plan.md')).toContain('Added 0 tasks');
    expect(project.snapshot()).toEqual(before);
    expect(project.status().tasks).toMatchObject([
      { id: 'T1', title: 'Price a trip', status: 'open', driver: null },
      { id: 'T2', after: ['T1'] },
    ]);
    project.ok('assign');
    expect(project.ok('brief', 'ada')).toMatch(/Sell tickets[^]*Online only\.[^]*In cents\./);
  });

  test('a dry run writes nothing, and needs no team', () => {
    const project = planned().write('plan.md', PLAN.replace('Print a ticket', 'Refund'));
    const before = project.snapshot();
    expect(project.ok('plan', 'plan.md', '--dry-run')).toContain('Would add 1 task to team ferry, drop 1');
    expect(project.snapshot()).toEqual(before);
    project.session('close', '--force');
    expect(JSON.parse(project.ok('plan', 'plan.md', '--dry-run', '--json'))).toMatchObject({
      goal: 'Sell tickets',
      tasks: [{ title: 'Price a trip', done: false, files: ['src/fare.ts'] }, { after: ['T1'] }],
    });
  });

  test('a write set that names a file from the wrong folder is left out', () => {
    const project = teamProject().write('web/src/fare.ts', '').write('plan.md', PLAN).initGit();
    expect(project.run('plan', 'plan.md').stderr).toContain('may mean web/src/fare.ts');
    expect(project.json(`${TEAM}/tasks/T1/meta.json`).files).toEqual([]);
  });

  test('the plan is in every write set', () => {
    const project = planned();
    project.ok('assign', '--driver', 'ada', '--navigator', 'bo');
    const edit = (file) => ({
      hook_event_name: 'PreToolUse',
      tool_name: 'Edit',
      tool_input: { file_path: `${project.root}/${file}` },
    });
    expect(['plan.md', 'other.md'].map((file) => hookAs(project, 'ada', edit(file)).exit)).toEqual([0, 2]);
  });

  test('a circle through a task ID changes nothing', () => {
    const project = teamProject().write('plan.md', '- A\n  After: T2\n- B\n  After: T1\n');
    expect(project.refused('plan', 'plan.md')).toContain('line 3');
  });
});

describe('a plan that is read again', () => {
  test('makes the waiting tasks match it, and names each change', () => {
    const project = planned(
      '# G\n- Polish the footer\n- Total the basket\n- Drop old tables\n- Send mail\n- Fix the outage\n',
    );
    const said = again(
      project,
      '# G\n- Fix the outage\n- Add tax\n- Polish the footer\n- Total the basket in cents\n- Send mail\n',
    );
    expect(said).toMatch(
      /T5 Fix the outage \(moved\)\n {2}T6 Add tax \(added\)[^]*reworded from "Total the basket"[^]*T3 Drop old tables \(dropped/,
    );
    expect(
      tasks(project)
        .filter((task) => task.endsWith('open'))
        .map((task) => task.slice(0, 2)),
    ).toEqual(['T5', 'T6', 'T1', 'T2', 'T4']);
    expect(project.ok('assign')).toContain('T5');
    expect(again(project, '# G\n- Fix the outage\n- Drop old tables\n')).toContain(
      'T3 Drop old tables (reopened)',
    );
  });

  test('tells the pair whose task has changed, as assign does, and keeps what the lead has edited', () => {
    const project = planned();
    project.ok('assign', '--driver', 'ada', '--navigator', 'bo');
    project.ok('assign', 'T2', '--description', 'On A6');
    project.ok('assign', 'T1', '--done-when', 'no float is left');
    again(project, PLAN.replace('In cents', 'In euros').replace('src/fare.ts', 'src'));
    for (const agent of ['ada', 'bo']) expect(inbox(project, agent)).toMatch(/no float is left[^]*In euros/);
    expect(project.json(`${TEAM}/agent-state/ada.json`).write_set).toEqual(['src']);
    expect(project.status().tasks).toMatchObject([
      { doneWhen: 'no float is left' },
      { description: 'On A6' },
    ]);
  });

  test('finishes no task by a tick while an objection is open, or while a pair is on it', () => {
    const project = planned();
    project.ok('assign', '--driver', 'ada', '--navigator', 'bo');
    project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Rounds down');
    const ticked = PLAN.replaceAll('[ ]', '[x]');
    expect(again(project, ticked)).toMatch(/under way[^]*not done while OBJ-1-01 is open/);
    for (const agent of ['ada', 'bo']) project.session('task-release', '1', agent);
    again(project, ticked);
    expect(tasks(project)).toEqual(['T1 Price a trip open', 'T2 Print a ticket open']);
    project.session('resolve', 'OBJ-1-01', 'FIXED', 'Rounds up');
    again(project, ticked);
    expect(tasks(project)).toEqual(['T1 Price a trip done', 'T2 Print a ticket done']);
  });

  test('takes no new task for a finished one that looks like it', () => {
    const project = planned('# G\n- [x] Add the login page\n');
    expect(again(project, '# G\n- [ ] Add the logout page\n')).toContain('T2 Add the logout page (added)');
  });

  test('is known under another name, and another plan keeps to its own tasks and background', () => {
    const project = planned('# Login\n- Build login\n- Write tests\n  Cover login.\n');
    expect(project.write('b.md', project.read('plan.md')).ok('plan', 'b.md')).toContain('Added 0');
    for (const why of ['Old reason.', 'New reason.']) {
      project
        .write('c.md', `# Logout\n${why}\n- Build logout\n- Write tests\n  Cover logout.\n`)
        .ok('plan', 'c.md');
    }
    expect(project.status().tasks.map(({ description }) => description)).toEqual([
      null,
      'Cover login.',
      null,
      'Cover logout.',
    ]);
    expect(project.read(`${TEAM}/GOAL.md`)).toBe(
      '# Login\n\n## Further plan, from c.md\n\nLogout\n\nNew reason.\n',
    );
  });
});
