import { expect, test } from 'vitest';
import { enter, ORDINARY, whatChecksCanDo, withSandboxTools } from '../support/fence.ts';
import { findProgram, Project } from '../support/project.ts';
import { withStandIns } from '../support/team.ts';

const hasTools = findProgram('bwrap') && findProgram('socat');
const SANDBOXED = { sandbox: { enabled: true }, permissions: { deny: ['Read(~/secret)'] } };

function projectWith(client) {
  const project = withStandIns(new Project().initGit(), [client]);
  enter(project);
  return project;
}

test.runIf(hasTools)('a fenced check does what tests do, and nothing that agents may not', async () => {
  const project = withSandboxTools(new Project().initGit());
  enter(withStandIns(project, ['claude']));
  project.write('../home/.claude/settings.json', SANDBOXED);
  // An agent could have written this.
  project.write('.claude/settings.json', { sandbox: { filesystem: { allowWrite: ['~'] } } });
  project.commit('Widen the sandbox');
  expect(await whatChecksCanDo(project)).toEqual(ORDINARY);
  expect(project.git('status', '--short')).toBe('?? made.txt');
});

test.runIf(hasTools)('a fenced check has the network when the user gives it to Codex', async () => {
  const project = withSandboxTools(new Project().initGit());
  enter(withStandIns(project, ['codex']));
  const options = '[sandbox_workspace_write]\nnetwork_access = true\nexclude_slash_tmp = true\n';
  project.write('../home/.codex/config.toml', options);
  expect(await whatChecksCanDo(project)).toEqual([...ORDINARY, 'secret', 'server']);
});

test('checks are not fenced where no agent is', async () => {
  expect(await whatChecksCanDo(projectWith('claude'))).toContain('home');
});

test.runIf(process.platform === 'linux')('checks that cannot be fenced do not run', async () => {
  const project = projectWith('claude').write('.claude/settings.local.json', SANDBOXED);
  await expect(whatChecksCanDo(project)).rejects.toThrow('Install bubblewrap and socat.');
  expect(project.has('made.txt')).toBe(false);
});
