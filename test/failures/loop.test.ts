import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { LoopProject } from '../protocols/loop/support.ts';
import { survivesEveryFailure } from './support.ts';

// Each test runs a whole step some fifty times.
vi.setConfig({ testTimeout: 900_000 });

/** Our own index of the worktree, logs, and what the test's executor keeps. */
const incidental = [/\/(sparse-)?index$/, /\.log$/, /^packet$/];

/** After a step that stopped halfway, its message names a command, and that command finishes the step. */
function takeAdvice(project, { exit, stderr }) {
  if (exit === 0) return;
  const [, step] = /popcorn loop (resume|abort) greet/.exec(stderr) ?? [];
  expect(step, 'the message names what to run').toBeDefined();
  project.ok('loop', step, 'greet');
}

test('loop start', () => {
  const project = new LoopProject();
  const partly = (result) => {
    takeAdvice(project, result);
    expect(project.shown()).toMatchObject({ gate: 'spec', state: 'review', findings: [] });
  };
  survivesEveryFailure(project, project.startArgs(), { incidental, partly });
});

test.each([
  ['approve greet', 'plan', 'qa'],
  ['reject greet --feedback More', 'spec', 'spec'],
])('loop %s', (command, from, gate) => {
  const project = new LoopProject().reach(from);
  project.script({ spec: 'echo "More of it." > "$POPCORN_OUTPUT"' });
  const partly = (result) => {
    takeAdvice(project, result);
    expect(project.shown()).toMatchObject({ gate, state: 'review', findings: [] });
  };
  survivesEveryFailure(project, ['loop', ...command.split(' ')], { incidental, partly });
});

test.each(['finding greet --severity minor --text Typo', 'allow-delete greet old'])('loop %s', (command) => {
  survivesEveryFailure(new LoopProject().reach('spec'), ['loop', ...command.split(' ')], { incidental });
});

test('loop withdraw', () => {
  const project = new LoopProject().reach('spec');
  project.ok('loop', 'finding', 'greet', '--severity', 'minor', '--text', 'Typo');
  survivesEveryFailure(project, ['loop', 'withdraw', 'greet', '1'], { incidental });
});

test('loop resume', () => {
  const project = new LoopProject({ spec: 'exit 3' });
  project.run(...project.startArgs());
  project.script({ spec: 'echo "It greets." > "$POPCORN_OUTPUT"' });
  const partly = (result) => {
    takeAdvice(project, result);
    expect(project.shown()).toMatchObject({ gate: 'spec', state: 'review', findings: [] });
  };
  survivesEveryFailure(project, ['loop', 'resume', 'greet'], { incidental, partly });
});

test('loop merge', () => {
  const project = new LoopProject().reach('merge');
  const partly = (result) => {
    const said = result.stdout + result.stderr;
    expect(project.git('status', '--porcelain')).toBe('');
    expect(project.has('greeting.txt'), 'the message says whether main moved').toBe(
      /(is|was) merged/.test(said),
    );
    if (/was not merged/.test(said)) project.ok('loop', 'merge', 'greet');
    else takeAdvice(project, result);
    expect([project.shown().state, project.read('greeting.txt')]).toEqual(['done', 'hello\n']);
  };
  survivesEveryFailure(project, ['loop', 'merge', 'greet'], { incidental, partly });
});

test('loop abort', () => {
  const project = new LoopProject().reach('qa');
  const partly = (result) => {
    takeAdvice(project, result);
    expect(project.shown().state).toBe('aborted');
    const isCommitted = project.git('ls-tree', '--name-only', 'popcorn/greet').includes('greeting.txt');
    if (isCommitted) return;
    expect(project.shown().reason).toContain('was kept');
    expect(fs.readFileSync(project.inWorktree('greeting.txt'), 'utf8')).toBe('hello\n');
  };
  survivesEveryFailure(project, ['loop', 'abort', 'greet'], { incidental, partly });
});
