import { describe, expect, test } from 'vitest';
import { readPlan } from '../../../src/protocols/pairing/plan.ts';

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
    ['one space of indent', '1. One\n - detail\n2. Two\n'],
    ['a slip of one space', '- One\n - Two\n'],
    ['bold steps that run on', '# G\n## Changes\n**A. One**\n\nText\n\n**B. Two** (done)\n'],
    ['a table of steps', '# G\n| Step | Task |\n|-|-|\n| 1 | One |\n| 2 | Two |\n'],
    ['a heading that ends in tasks', '# G\n## Look\n- Blue\n## My tasks\n- One\n- Two\n'],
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
    const { unplaced, background } = read('- One\n  After: 7\n-\n- Two\n\nGood luck!\n');
    expect(unplaced.map(({ line }) => line)).toEqual([2, 3]);
    expect(background).toBe('Good luck!');
  });

  test('no task, or a circle, is refused', () => {
    expect(() => read('# Goal\nJust prose.\n')).toThrow('plan.md holds no task');
    expect(() => read('- A\n  After: 2\n- B\n  After: 1\n')).toThrow('plan.md:1');
  });
});

describe('where the tasks are', () => {
  test.each([
    [
      'boxes between a legend and notes',
      '# G\n## Format\n- **[P]**: side by side\n## Phase 1: A\n- [ ] T001 One\n## Phase 2: B\n- [ ] T002 [P] [US1] Two\n## Notes\n- Cents\n',
    ],
    [
      'subtasks at the margin',
      '- [-] 1. One\n- [ ] 1.1 Part\n  - _Requirements: 2.1_\n\n- [ ]* 2. Two\n  - [ ] 2.1 Part\n',
    ],
    [
      'numbered boxes in numbered sections',
      '## 1. Fares\n- [ ] 1.1 One\n## 2. Verification\n- [ ] 2.1 Two\n',
    ],
    [
      'headings whose boxes are steps',
      '# G\n### Task 1: One\n- [ ] **Step 1: Test**\n```md\n### Task 9: No\n```\n### Task 2a: Two\n- [ ] x\n## Post-Completion\n- [ ] Deploy\n',
    ],
    [
      'a story',
      '# Story 1.2: G\n## Acceptance Criteria\n- [ ] It works\n## Tasks / Subtasks\n- [ ] Task 1: One (AC: 1)\n  - [ ] Part\n- [ ] Two (AC: #2)\n## Dev Notes\n- a\n',
    ],
    [
      'steps under the context',
      '# G\n## Context\n### Step 1: One\nText\n### Step 2: Two\n## Verification\n1. Run it\n',
    ],
    [
      'phases of prose',
      '# G\n## 1. Decisions\n- a\n## 2. Phases\n**Phase 0 — One**\nText\n\n**Phase 1 — Two**\nText\n## 3. Risks\n1. b\n',
    ],
    ['phases in another language', '# G\n## Vaihe 1: One\nText\n## Vaihe 2: Two\nText\n'],
    [
      'phases in outline and in full',
      '# G\n## Overview\n### Phase 1: A\n### Phase 2: B\n## Work\n### Phase 1: A\n- [ ] One\n### Phase 2: B\n- [ ] Two\n',
    ],
    [
      'numbered changes',
      '# G\n## Causes\n### 1. A\n### 2. B\n## Changes\n### 1. One\n- a\n### 2. Two\n## Verification\n- [ ] c\n',
    ],
    ['a heading for each change', '# G\n## Changes\n### One\nText\n### Two\nText\n'],
    ['a table', '# G\n## Tasks\n| ID | Task | Depends on |\n|-|-|-|\n| T1 | One | - |\n| T2 | Two | T1 |\n'],
    ['out of scope', '# G\n- One\n- Two\n## Out of scope\n- Drop the old table\n'],
    ['out of scope, as a label', '- [ ] One\n- [ ] Two\nOut of scope:\n- [ ] Drop the old table\n'],
    ['out of scope, as an item', '- One\n- Two\n- Out of scope:\n  - Drop the old table\n'],
    ['steps, and then their details', '# G\n## The idea\n1. One\n2. Two\n## Colours\n- Skin: gold\n'],
    ['a summary of the tasks', '# G\n## Work\n- [ ] One\n- [ ] Two\n## Commit sequence\n- [ ] Both\n'],
    ['a deferred box', '- [ ] One\n- [ ] Two\n- [ ] Refunds (deferred to May)\n'],
    ['prose that wraps at a phase', '# G\nAs was said in\nPhase 2. It is so.\n## Steps\n- One\n- Two\n'],
    ['boxes only for what is done', '# G\n## Completed\n- [x] One\n## Next steps\n- Two\n'],
    ['plain text with sections', 'Sound\n  - One\nSettings\n  - Two\n'],
    ['a change that is none', '# G\n## Changes\n### 1. One\n### 2. Two\n### 3. No other changes needed\n'],
    [
      'numbered sections, one without boxes',
      '# G\n## 1. One\n- [ ] a\n## 2. Two\n- [ ] b\n## 3. Myöhemmin\n- c\n',
    ],
    ['links', '- [One](one.md)\n- Two\n'],
    ['boxes without bullets', '[ ] One\n☐ Two\n'],
  ])('%s', (_, text) => expect(titles(text)).toEqual(['One', 'Two']));

  test('a design with many lists and no tasks is refused, with its sections', () => {
    const design = '# G\n## Overview\nA cache.\n## Architecture\n- a\n## Storage\n- b\n## Data model\n- c\n';
    expect(() => read(design)).toThrow(/lists under "Architecture" \(line 4\).*nothing says which are tasks/);
    expect(() => read('# G\n## Soon\n- a\n## Done\n- [x] b\n')).toThrow('"Soon" (line 2)');
    expect(() => read('{"tasks": []}')).toThrow('plan.md is JSON');
  });

  test('a list that describes a thing is no work, and a list that nothing marks is called a guess', () => {
    expect(() => read('# G\n## Approach\nAdd a job that:\n1. Reads\n2. Writes\n')).toThrow('nothing says');
    expect(read('# G\n## Approach\n1. Read\n2. Write\n').guesses).toEqual(['Approach']);
    expect(read('# G\n1. Read\n2. Write\n').guesses).toEqual([]);
  });

  test('a section beside unmarked tasks is named if it may hold work', () => {
    const left = (text) => read(text).unplaced.map(({ line, text: words }) => `${line} ${words}`);
    expect(left('# G\n## Fares\n- [ ] One\n## Zones\n- Two\n## Notes\n- Cents\n')).toEqual([
      expect.stringMatching(/^4 "Zones", which may hold work/),
    ]);
    expect(left('# G\n## Intro\nWhy.\n## 1. One\n## 2. Two\n## Tidy up\nDrop it.\n')).toEqual([
      expect.stringMatching(/^6 "Tidy up", which/),
    ]);
    expect(left('# G\n## Task 1: One\n## Zones\n- Three of them\n')).toEqual([]);
    expect(read('# G\n## Changes\n- One\n- Two\n').guesses).toEqual(['Changes']);
  });

  test('files to delete are work beside the files to change', () => {
    const plan = '# G\n## Files to delete\n- old.ts\n## Files to modify\n### a.ts\nTrim.\n### b.ts\nTrim.\n';
    expect(titles(plan)).toEqual(['Files to delete', 'a.ts', 'b.ts']);
  });

  test('all else is background, and boxes that are no work are named', () => {
    const plan = read(
      '# G\nWhy.\n## Work\n- [ ] One\n## Non-goals\n- [ ] Refunds\n## Validation Commands\n- `npm test`\n- `npm run lint`\n',
    );
    expect(plan.background).toMatch(/^Why\.\n## Non-goals\n- \[ \] Refunds\n/);
    expect(plan.unplaced).toEqual([{ line: 6, text: '1 box under "Non-goals", taken for background' }]);
    expect(plan.check).toBe('npm test && npm run lint');
  });

  test('a section is not the goal, and a tasks.md is named by its folder', () => {
    const text = '## 1. Fares\n- [ ] 1.1 One\n';
    expect(read(text).goal).toBe('');
    expect(readPlan(text, 'changes/add-fares/tasks.md').goal).toBe('add-fares');
  });
});

describe('what a task says', () => {
  test('done is a tick, a mark, a section, or all steps ticked', () => {
    const isDone = (text) => read(text).tasks.map((task) => task.isDone);
    const headed =
      '## Task 1: A\n- [x] a\n## Task 2: B ✅\n## Task 3: C\n**Status:** done\n## Task 4: D\n- [x] a\n- [ ] b\n';
    expect(isDone(headed)).toEqual([true, true, true, false]);
    expect(isDone('## Now\n- A\n- ~~B~~\n## Done\n- C\n')).toEqual([false, true, true]);
  });

  test.each([
    [
      '**Files:**\n\n- Modify: `src/a.ts:10-20` (keep `x.y`)\n- Test: `test/a.ts` — new\n- Read: `b.ts`\n\n- [ ] Run `c.ts`',
      ['src/a.ts', 'test/a.ts'],
    ],
    ['Files: src, Makefile', ['src', 'Makefile']],
    ['Files: src\\a.ts#L4', ['src/a.ts']],
    ['Files: `src/a.ts` and whatever calls it', []],
    ['Files:\n- `src/a.ts`\n- `src/<name>/b.ts`', []],
    ['Files: various', []],
  ])('the write set of %j', (text, files) => {
    expect(read(`## Task 1: A\n${text}\n`).tasks[0].files).toEqual(files);
  });

  test("it waits for tasks by the plan's own IDs", () => {
    const { tasks, unplaced } = read(
      '- [ ] T010 A\n- [ ] T011 B\n  Dependencies: zod 4\n- [ ] T012 C (depends on T010-T011)\n- [ ] T013 D\n  _Depends: T012_\n## Dependencies\n- T010 blocks T011\n',
    );
    expect(tasks.map(({ title, after }) => [title, after])).toEqual([
      ['A', []],
      ['B', [0]],
      ['C', [0, 1]],
      ['D', [2]],
    ]);
    expect(unplaced).toEqual([]);
  });

  test('a number in a title names no task of a list that has no numbers', () => {
    const { tasks, unplaced } = read('- [ ] A\n- [ ] B (depends on #2)\n');
    expect([tasks[1].after, unplaced.length]).toEqual([[], 1]);
  });

  test('a long title ends with its bold start, and one that is only a number gets its first step', () => {
    const long =
      '- [ ] **Price a trip** — by its zones and by the time of day, with the discount\n  for children and for groups\n';
    expect(read(long).tasks).toMatchObject([
      { title: 'Price a trip', description: expect.stringMatching(/discount for children/) },
    ]);
    expect(titles('- [ ] Task 1 (AC: 2)\n  - [ ] Print it\n')).toEqual(['Task 1: Print it']);
  });

  test('by section, the boxes become steps', () => {
    const text = '# G\n## 1. Fares\n- [x] 1.1 A\n- [ ] 1.2 B\n## 2. Print\n- [ ] 2.1 C (depends on 1.2)\n';
    expect(readPlan(text, 'plan.md', { bySection: true }).tasks).toMatchObject([
      { title: 'Fares', description: '- [x] 1.1 A\n- [ ] 1.2 B', isDone: false, after: [] },
      { title: 'Print', after: [0] },
    ]);
  });
});
