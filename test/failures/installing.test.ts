import { test } from 'vitest';
import { Project } from '../support/project.ts';
import { survivesEveryFailure } from './support.ts';

test.each([
  ['hooks install claude', []],
  ['hooks remove codex', ['hooks install codex']],
  ['skill install claude', []],
  ['skill remove codex', ['skill install codex']],
])('%s', (command, earlier) => {
  const project = new Project().initGit();
  for (const each of earlier) project.ok(...each.split(' '));
  survivesEveryFailure(project, command.split(' '));
});
