import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { TEAM } from '../../support/project.ts';
import { changedLines, codeProject, FARE, needsOf, numbered, say, startTask } from './support.ts';

const unseenLines = (project) => project.status().tasks[0].code.unseenLines;

describe('session diff', () => {
  test('gives each agent what it has not been shown, once', () => {
    const project = codeProject();
    project.append('src/fare.ts', '// one\n');
    expect(changedLines(project.session('diff', 'bo'))).toEqual(['+// one']);
    expect(project.session('diff', 'BO')).toBe('Nothing new in T1.\n');
    project.append('src/fare.ts', '// two\n');
    say(project, 'log', 'ada: two');
    expect(unseenLines(project)).toBe(1);
    expect(changedLines(project.session('diff', 'ada'))).toEqual(['+// one', '+// two']);
    expect(changedLines(project.session('diff', 'bo'))).toEqual(['+// two']);
    expect(unseenLines(project)).toBe(0);
    project.write('src/fare.ts', FARE);
    expect(changedLines(project.session('diff', 'bo'))).toEqual(['-// one', '-// two']);
  });

  test('is bounded, and counts as seen only what it printed', () => {
    const project = codeProject({ 'src/old.txt': numbered(900, 'old') });
    fs.rmSync(project.path('src/old.txt'));
    project.write('src/new.txt', numbered(1500, 'new')).write('src/wide.txt', `${'x'.repeat(50_000)}\n`);
    const shown = [];
    for (let text = ''; !text.startsWith('Nothing new');) {
      text = project.session('diff', 'bo');
      expect(Buffer.byteLength(text)).toBeLessThan(9000);
      shown.push(...changedLines(text));
      expect(unseenLines(project)).toBe(2401 - shown.length);
      expect(text.includes('Run again')).toBe(shown.length < 2401);
    }
    expect(new Set(shown).size).toBe(2401);
  });

  test('keeps code from acting on the terminal', () => {
    const project = codeProject().write('src/a\x1b[2J.ts', 'red \x1b[31m\u202e\rover\n');
    for (const text of [project.ok('diff'), project.ok('diff', '--stat'), project.session('diff', 'bo')]) {
      expect(text).not.toMatch(/[\x1b\u202e\r]/);
    }
  });
});

describe('what needs the lead', () => {
  test('a task completed with unseen lines, until the navigator or the lead has looked', () => {
    const project = codeProject();
    project.append('src/fare.ts', '// one\n');
    say(project, 'task-complete', '1', 'ada', 'done');
    expect(needsOf(project, 'unreviewed')).toMatchObject([
      { text: 'T1 was completed with 1 line that bo has not seen' },
    ]);
    startTask(project, 'bo', 'ada');
    expect(project.session('diff', 'bo')).toContain('T1 ended with changes that you have not seen');
    expect(changedLines(project.session('diff', 'bo', 'T1'))).toEqual(['+// one']);
    expect(needsOf(project, 'unreviewed')).toEqual([]);

    project.append('src/fare.ts', '// two\n');
    say(project, 'task-complete', '2', 'bo', 'done');
    expect(needsOf(project, 'unreviewed')).toMatchObject([{ subject: 'T2' }]);
    project.ok('diff', 'T2', '--accept');
    expect(needsOf(project, 'unreviewed')).toEqual([]);
  });

  test('FIXED with no change, and not a real fix or a rejection', () => {
    const project = codeProject();
    const answer = (id, outcome, edit) => {
      say(project, 'advice', 'OBJECTION', id, 'bo', 'Zone 0 is refused: src/fare.ts:2');
      edit?.();
      say(project, 'resolve', id, outcome, 'Zone 0 is a zone, and a test shows it.');
    };
    answer('OBJ-1-01', 'FIXED');
    answer('OBJ-1-02', 'REJECTED');
    answer('OBJ-1-03', 'FIXED', () => project.write('src/fare.ts', FARE.replace('!zone', 'zone < 0')));
    expect(needsOf(project, 'dismissed')).toMatchObject([{ subject: 'OBJ-1-01' }]);
    expect(project.run('diff', 'obj-1-01')).toMatchObject({ stdout: '', stderr: 'OBJ-1-01: no change.\n' });
    expect(changedLines(project.ok('diff', 'OBJ-1-03'))).toHaveLength(2);
    expect(project.refused('diff', 'OBJ-9-99')).toContain('no task or advice named OBJ-9-99');
  });

  test('advice that was written by hand gets its snapshots too', () => {
    const project = codeProject();
    project.append(`${TEAM}/ADVICE.md`, '\n### OBJECTION OBJ-1-01 — open (by bo)\nZone 0\n');
    project.session('diff', 'ada');
    project.append('src/fare.ts', '// fix\n');
    project.append(`${TEAM}/ADVICE.md`, '\n### OBJ-1-01 — FIXED\nZone 0 works\n');
    project.session('diff', 'ada');
    project.append('src/fare.ts', '// later\n');
    expect(changedLines(project.ok('diff', 'OBJ-1-01'))).toEqual(['+// fix']);
  });

  test('a change outside the write set that a shell made, with no author guessed', () => {
    const project = codeProject();
    project.write('README.md', 'Changed by sed.\n').write('src/zones.ts', 'inside\n');
    say(project, 'log', 'ada: zones');
    expect(needsOf(project, 'outside_write_set')).toMatchObject([
      { text: "README.md changed outside T1's write set; the author is not known" },
    ]);
    project.git('checkout', 'README.md');
    say(project, 'log', 'ada: undone');
    expect(needsOf(project, 'outside_write_set')).toEqual([]);
  });

  test('such a change just before the completion, until the lead accepts it', () => {
    const project = codeProject().write('README.md', 'Changed by sed.\n').write('docs/a.md', 'Agreed.\n');
    project.session('writeset', 'ada', '1', 'src', 'docs');
    say(project, 'task-complete', '1', 'ada', 'done');
    expect(needsOf(project, 'outside_write_set')).toMatchObject([
      { text: "README.md changed outside T1's write set; the author is not known" },
    ]);
    project.ok('diff', 'T1', '--accept');
    expect(needsOf(project, 'outside_write_set')).toEqual([]);
  });
});
