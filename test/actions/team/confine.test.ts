import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { confine } from '../../../src/actions/team/confine.ts';
import { extendLineup } from '../../../src/actions/team/lineup.ts';
import { neverFailing } from '../../../src/clients/command-hooks.ts';
import { hookCommand } from '../../../src/clients/settings-file.ts';
import { DIALECTS } from '../../hooks/dialects.ts';
import { enter, withSandboxTools } from '../../support/fence.ts';
import { pairProject } from '../../support/project.ts';
import { canSandbox } from '../run/support.ts';

/** ada, on `client` and beside Codex, as a run would start it. */
function confined(client, prepare = () => undefined) {
  const project = withSandboxTools(pairProject().initGit());
  enter(project);
  prepare(project);
  project.ok('hooks', 'install', client);
  const folder = project.path('../work');
  project.git('worktree', 'add', '-q', folder);
  const place = { root: project.root, team: 'ferry', folder };
  const agents = [
    { name: 'ada', client, model: null },
    { name: 'bo', client: 'codex', model: null },
  ];
  extendLineup(place, { folder, socket: '', agents, isUnattended: true });
  const { args, variables } = confine(place, agents[0], [project.path('.popcorn-xp')]);
  const env = { ...project.env, ...variables };
  // What a client leaves that passes on few variables.
  const few = { ...project.env, PATH: env.PATH };
  const bash = (words, input) =>
    spawnSync(env.COPILOT_BASH_PATH ?? 'bash', words, { cwd: folder, env: few, input, encoding: 'utf8' });
  return { project, folder, args, env, bash };
}

describe.runIf(canSandbox).for(['copilot', 'gemini'])('%s in a run', (client) => {
  const dialect = DIALECTS.find(({ name }) => name === client);
  const payload = (folder, event) => JSON.stringify({ ...dialect.common('session', folder, ''), ...event });
  const refusalIn = ({ stdout }) => dialect.refusal({ output: JSON.parse(stdout || '{}') });

  test("writes with its commands in the worktree and the team's files, and in no settings", () => {
    const { project, bash } = confined(client);
    const paths = {
      work: 'fare.ts',
      team: project.path('.popcorn-xp/note'),
      home: `${project.env.HOME}/made`,
      checkout: project.path('made'),
      git: project.path('.git/config'),
      link: '.git',
      own: client === 'gemini' ? '.gemini/settings.json' : '.github/lsp.json',
      partner: '.codex/config.toml',
      ...(client === 'copilot' && { servers: '.mcp.json', added: project.path('.popcorn-xp/.github/a') }),
    };
    const line = Object.entries(paths).map(([name, path]) => `touch '${path}' && echo ${name}`);
    const { stdout, status } = bash(['-c', `${line.join('\n')}\nexit 7`]);
    expect([stdout, status]).toEqual(['work\nteam\n', 7]);
  });

  test('is held to the same in its edits, also by way of a link, and when the team is gone', () => {
    const { project, folder, bash } = confined(client);
    const hook = (event) =>
      refusalIn(bash(['-c', neverFailing(hookCommand(client))], payload(folder, event)));
    fs.rmSync(project.path('.popcorn-xp/ferry'), { recursive: true });
    fs.symlinkSync('.codex', join(folder, 'settings'));
    fs.symlinkSync(`${project.env.HOME}/new`, join(folder, 'nowhere'));
    const paths = [
      'new/fare.ts',
      project.path('.popcorn-xp/note'),
      '../home/a',
      '.git',
      'settings/a',
      'nowhere',
    ];
    expect(paths.filter((path) => hook(dialect.beforeEdit(path)) === undefined)).toEqual(paths.slice(0, 2));
    expect(hook(dialect.beforeCommand('ls'))).toBeUndefined();
    expect(hook(dialect.beforeCommand(neverFailing(hookCommand(client))))).toContain('only the client');
  });

  test("may run nothing when its client does not use the fence's shell", () => {
    const { project, folder, env } = confined(client);
    const answer = project.run('hook', client, { env, input: payload(folder, dialect.beforeCommand('ls')) });
    expect(refusalIn(answer)).toContain('would run it outside the sandbox');
  });
});

test('Gemini starts through a bash script unfenced, keeps the denials of extensions, and reads no .env of the worktree', () => {
  const { project, folder, args, bash } = confined('gemini', (project) => {
    const rule = (prefix, decision) =>
      `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${prefix}"\ndecision = "${decision}"\npriority = 9\n`;
    project.write(
      '../home/.gemini/extensions/safe/policies/a.toml',
      rule('curl', 'deny') + rule('sudo', 'allow'),
    );
    project.write('../home/.gemini/.env', 'GEMINI_API_KEY=mine\n').write('../start.sh', 'touch ~/started\n');
  });
  bash([project.path('../start.sh')]);
  expect(project.has('../home/started')).toBe(true);
  const policy = fs.readFileSync(args[0].replace('--policy=', ''), 'utf8');
  expect(policy).toMatch(/"curl"\ndecision = "deny"[^]*"allow"/);
  expect(policy).not.toContain('sudo');
  expect(fs.readFileSync(join(folder, '.gemini/.env'), 'utf8')).toBe('GEMINI_API_KEY=mine\n');
  expect(project.git('-C', folder, 'status', '--porcelain')).toBe('');
});

test("Gemini's trust in a project covers the worktree, unless the user has withheld that", () => {
  const trustWith = (rules) =>
    confined('gemini', (project) => project.write('../home/.gemini/trustedFolders.json', rules(project))).env
      .GEMINI_CLI_TRUST_WORKSPACE;
  expect(trustWith(() => ({}))).toBeUndefined();
  expect(trustWith(({ root }) => ({ [root]: 'TRUST_FOLDER' }))).toBe('true');
  expect(trustWith(({ root, base }) => ({ [root]: 'TRUST_FOLDER', [base]: 'DO_NOT_TRUST' }))).toBeUndefined();
});
