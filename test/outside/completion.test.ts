import { test } from 'vitest';
import { findProgram, Project } from '../support/project.ts';
import { Terminal } from '../support/terminal.ts';

test.each([
  ['bash', '--norc'],
  ['zsh', '-f'],
  ['fish', '--no-config'],
])('%s completes commands, subcommands, choices and options', async (shell, flag) => {
  const project = new Project();
  project.write('completion', project.ok('completion', shell));
  const terminal = new Terminal(project, [flag], {
    program: [findProgram(shell)],
    env: { PATH: `${project.env.PATH}:/usr/bin` },
  });
  await terminal.type('source ./completion; printf "%s\\n" LOAD"ED"', 'enter').shows('LOADED');
  await terminal.type('popcorn hooks ins', 'tab').shows('popcorn hooks install');
  await terminal.type('cod', 'tab').shows('install codex');
  await terminal.type('--di', 'tab').shows('codex --dir');
});
