import { describe, expect, test } from 'vitest';
import { readPlan } from '../../../src/protocols/pairing/plan.ts';
import { TEAM, teamProject } from '../../support/project.ts';

const read = (text) => readPlan(text, 'plan.md');
const titles = (text) => read(text).tasks.map(({ title }) => title);

describe('a plan as people write it', () => {
  test.each([
    ['bullets', '- One\n- Two\n'],
    ['mixed bullets', '* One\n+ Two'],
    ['numbers', '1. One\n2) Two\n'],
    ['numbers that start late', 'Do this:\n\n3. One\n4. Two\n'],
    ['checkboxes', '- [ ] One\n- [x] Two\n'],
    ['CRLF', '# Goal\r\n\r\n- One\r\n  more\r\n- Two\r\n'],
    ['pasted bullets', '• One\n•\u00a0Two\n'],
    ['a no-break space', '-\u00a0One\n-\u00a0Two\n'],
    ['no-break spaces in headings', '#\u00a0G\n##\u00a0Task\u00a01:\u00a0One\n##\u00a0Task\u00a02: Two\n'],
    ['colour codes', '\x1b[32m- One\x1b[0m\n- Two\n'],
    ['bold titles', '1. **One**\n2. __Two__\n'],
    ['front matter and comments', '---\ntags:\n- a\n---\n<!-- draft -->\n- One\n- Two\n'],
    ['phases', '# G\n## First\n- One\n## Second\n- Two\n'],
    ['a list that is not the tasks', '# G\n## Limits\n- No new library\n## Tasks\n- One\n### Later\n- Two\n'],
    ['too little indent', '1. One\n  - detail\n  - detail\n2. Two\n'],
    ['a heading for each task', '# G\n## Task 1: One\n- step\n- step\n## Task 2 — Two\nText\n'],
  ])('%s', (_, text) => expect(titles(text)).toEqual(['One', 'Two']));

  test('a title loses its bold marks, and keeps a glob', () => {
    const globs = 'Lint **/*.ts and test/**';
    expect(titles(`- Round **once**, at the end\n- ${globs}\n`)).toEqual(['Round once, at the end', globs]);
  });

  test('the title is the goal, and the text above the list its background', () => {
    expect(read('# Price **baskets**\n\nIn cents.\n\n## Tasks\n- One\n')).toMatchObject({
      goal: 'Price baskets',
      background: 'In cents.',
      unplaced: [],
    });
    expect(read('Goal: price baskets\n- One\n')).toMatchObject({ goal: 'price baskets', background: '' });
  });

  test('fields are taken out of the description, in any dress but a code fence', () => {
    const [, task] = read(
      [
        '1. Parse',
        '2. Scale',
        '   By servings.',
        '   - **Done when:** halves and',
        '     thirds work',
        '   - files: `src/my scale.ts`, test/*.ts (new) and docs/.',
        '',
        '   ```',
        '   After: nothing here',
        '   ```',
        '',
        'After: 1',
      ].join('\n'),
    ).tasks;
    expect(task).toMatchObject({
      description: 'By servings.\n\n```\nAfter: nothing here\n```',
      doneWhen: 'halves and thirds work',
      files: ['src/my scale.ts', 'test/*.ts', 'docs/.'],
      after: [0],
    });
  });

  test('After takes numbers, titles and task IDs', () => {
    const text = '- Cut and dry\n- Two\n- Three\n  After: cut and dry\n- Four\n  After: #2, task 3 and t9\n';
    expect(read(text).tasks.map(({ after }) => after)).toEqual([[], [], [0], [1, 2, 'T9']]);
  });

  test('what cannot be placed is named with its line', () => {
    const { unplaced } = read('- One\n  After: 7\n-\n- Two\n\nGood luck!\n');
    expect(unplaced.map(({ line }) => line)).toEqual([2, 3, 6]);
  });

  test('no task, or a circle, is refused', () => {
    expect(() => read('# Goal\nJust prose.\n')).toThrow('plan.md holds no task');
    expect(() => read('- A\n  After: 2\n- B\n  After: 1\n')).toThrow('plan.md:1');
  });
});

describe('popcorn plan', () => {
  const PLAN =
    '# Sell tickets\nOnline only.\n\n- Price\n  In cents.\n  Files: src/fare.ts\n- Print\n  After: 1\n';

  test('adds the tasks once, seats nobody, and briefs the pair', () => {
    const project = teamProject().write('plan.md', PLAN);
    expect(project.ok('plan', 'plan.md')).toContain('Added 2 tasks');
    const before = project.snapshot();
    expect(project.ok('plan', 'plan.md')).toContain('Added 0 tasks');
    expect(project.snapshot()).toEqual(before);
    expect(project.status().tasks).toMatchObject([
      { id: 'T1', title: 'Price', status: 'open', driver: null },
      { id: 'T2', title: 'Print', after: ['T1'] },
    ]);
    project.ok('assign');
    expect(project.ok('brief', 'ada')).toMatch(/Goal: Sell tickets[^]*> Online only\.[^]*> In cents\./);
  });

  test('an edited plan updates the tasks that have not begun', () => {
    const project = teamProject().write('plan.md', PLAN);
    project.ok('plan', 'plan.md');
    project.ok('assign');
    project.write(
      'plan.md',
      `${PLAN.replace('In cents', 'In euros')}  Done when: it prints\n- Refund\n  After: T7\n`,
    );
    expect(project.run('plan', 'plan.md').stderr).toContain(
      'plan.md:10: left out: After: the team has no task T7',
    );
    expect(project.json(`${TEAM}/tasks/T1/meta.json`).description).toBe('In cents.');
    expect(project.status().tasks.map(({ doneWhen }) => doneWhen)).toEqual([null, 'it prints', null]);
  });

  test('a circle through a task ID changes nothing', () => {
    const project = teamProject().write('plan.md', '- A\n  After: T2\n- B\n  After: T1\n');
    expect(project.refused('plan', 'plan.md')).toContain('line 3');
  });
});
