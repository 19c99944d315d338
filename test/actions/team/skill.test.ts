import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Project } from '../../support/project.ts';

test.each([
  ['claude', '.claude/skills/popcorn-xp/SKILL.md', '.claude/agents/scout.md'],
  ['codex', '.agents/skills/popcorn-xp/SKILL.md', '.codex/agents/scout.toml'],
])(
  '%s gets the workflow and the roster, unseen by git, and removing leaves no trace',
  (client, skill, agent) => {
    const project = new Project().initGit();
    const excludes = Buffer.from('caf\xe9/\n', 'latin1');
    project.write('.git/info/exclude', excludes).ok('skill', 'install', client);
    expect(project.read(skill)).toMatch(
      /^---\n#.*\nname: popcorn-xp\ndescription: .*pair program[^]*popcorn assign/,
    );
    expect(project.read(agent)).toMatch(/^name( =|:) "?scout/m);
    expect(project.git('status', '--porcelain')).toBe('');
    const installed = project.snapshot();
    project.ok('skill', 'install', client);
    expect(project.snapshot()).toEqual(installed);

    project.ok('skill', 'remove', client);
    expect(fs.readdirSync(project.root).sort()).toEqual(['.git', 'README.md']);
    expect(fs.readFileSync(project.path('.git/info/exclude'))).toEqual(excludes);
    expect(project.ok('skill', 'remove', client)).toContain('has no skill');
  },
);

test("the user's own definitions and edits are kept, and Codex gets their words", () => {
  const own = '---\nname: scout\n---\nLook for "lighthouses".\n';
  const project = new Project().write('.claude/agents/scout.md', own).initGit();
  expect(project.ok('skill', 'install', 'claude')).toMatch(/Kept your own .*scout\.md/);
  project.ok('skill', 'install', 'codex');
  expect(project.read('.codex/agents/scout.toml')).toContain('Look for \\"lighthouses\\".');
  project.append('.claude/agents/expert.md', 'Know the tides.\n');
  project.ok('hooks', 'install', 'claude');
  expect(project.git('status', '--porcelain')).toBe('?? .claude/agents/expert.md');
  project.ok('hooks', 'remove', 'claude');
  for (const client of ['claude', 'codex']) project.ok('skill', 'remove', client);
  expect(project.read('.claude/agents/scout.md')).toBe(own);
  expect(project.git('status', '--porcelain')).toBe('?? .claude/agents/expert.md');
});
