import { expect, test } from 'vitest';
import { enter, ORDINARY, whatChecksCanDo } from '../support/fence.ts';
import { Project } from '../support/project.ts';
import { codex } from './codex.ts';
import { connect } from './support.ts';

test('without bubblewrap, Codex lends its sandbox to checks', async () => {
  const project = new Project().initGit();
  await connect(project, codex);
  enter(project);
  // An agent could have written this.
  project.write('.codex/config.toml', `[permissions.checks.filesystem]\n"${project.env.HOME}" = "write"\n`);
  expect(await whatChecksCanDo(project)).toEqual([...ORDINARY, 'secret']);
});
