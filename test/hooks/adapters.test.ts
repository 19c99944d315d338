import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadBoard } from '../../src/board/board.ts';
import { tokenKindsOf } from '../../src/board/tokens.ts';
import { ADAPTERS, CLIENTS } from '../../src/clients/adapters.ts';
import { readScreen } from '../../src/clients/screen.ts';
import { readClientSession } from '../../src/protocols/identity/client-sessions.ts';
import { answerOf } from '../support/hook-events.ts';
import { pairProject, Project } from '../support/project.ts';
import { DIALECTS } from './dialects.ts';

// What every adapter must do. test/clients/pairs.test.ts does the same with the real clients.

const TRANSCRIPT = '../home/events.jsonl';

function sender(project, dialect, agent, { hookOf = dialect.name, env } = {}) {
  return (event) => {
    const common = dialect.common(`session-of-${agent}`, project.root, project.path(TRANSCRIPT));
    const input = JSON.stringify({ ...common, ...event });
    return answerOf(project.run('hook', hookOf, { input, env: { POPCORN_AGENT: agent, ...env } }));
  };
}

function filesIn(folder) {
  return fs
    .readdirSync(folder, { recursive: true })
    .filter((path) => fs.statSync(join(folder, path)).isFile());
}

test('every client has a dialect here', () => {
  expect(DIALECTS.map(({ name }) => name)).toEqual(CLIENTS);
});

describe.for(DIALECTS)('$name', (dialect) => {
  const { name } = dialect;

  test('is known, told, refused, held and counted', () => {
    const project = pairProject().write(TRANSCRIPT, dialect.transcript);
    const [ada, bo] = ['ada', 'bo'].map((agent) => sender(project, dialect, agent));
    const board = () => loadBoard({ root: project.root, team: 'ferry' });
    const state = () => board().agents.find((agent) => agent.name === 'ada');
    const file = project.path('src/fare.ts');

    expect(dialect.context(ada(dialect.start()))).toContain('T1');
    ada(dialect.prompt('Go on'));
    expect(dialect.refusal(bo(dialect.beforeEdit(file)))).toContain('only the driver edits');
    expect(dialect.refusal(ada(dialect.beforeEdit(file)))).toBeUndefined();
    project.ok('nudge', 'ada', 'Mind zone 0');
    expect(dialect.context(ada(dialect.afterEdit(file)))).toContain('Mind zone 0');
    expect(project.read('.popcorn-xp/context-store.log')).toMatch(/ada .*src\/fare\.ts/);

    ada(dialect.beforeCommand('npm publish'));
    ada(dialect.permission('npm publish'));
    expect(state()).toMatchObject({ state: 'asking', reason: 'npm publish' });
    ada(dialect.afterCommand('npm publish'));
    expect(state()).toMatchObject({ state: 'working' });
    expect(tokenKindsOf(board().files, 'ada')).toEqual({ input: 600, cached: 400, output: 50 });

    project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
    expect(dialect.hold(ada(dialect.stop()))).toContain('Zone 0 is free');
    ada(dialect.end());
    expect(state()).toMatchObject({ state: 'exited' });
  });

  test('is installed out of sight of git, does nothing without popcorn, and leaves no trace', () => {
    const project = new Project().initGit();
    project.ok('hooks', 'install', name);
    expect(project.git('status', '--porcelain')).toBe('');
    expect(project.ok('doctor')).toContain(`hooks for ${name}: installed; never fired`);
    const before = project.snapshot();
    expect(sender(project, dialect, 'ada')(dialect.start())).toMatchObject({
      exit: 0,
      context: '',
      stderr: '',
    });
    expect(project.snapshot()).toEqual(before);
    project.ok('hooks', 'remove', name);
    expect(fs.readdirSync(project.root).sort()).toEqual(['.git', 'README.md']);
    expect(filesIn(project.env.HOME).filter((path) => !path.startsWith('.local/state/popcorn'))).toEqual([]);
  });

  test('is refused by name when it is too old', () => {
    const project = new Project().initGit();
    fs.writeFileSync(join(project.env.PATH, name), '#!/bin/sh\necho version 0.9.1\n', { mode: 0o755 });
    const { title, oldestVersion } = ADAPTERS[name];
    expect(project.refused('up', 'ferry', '--agent', `ada=${name}`, '--detach')).toContain(
      `needs ${title} ${oldestVersion} or later, and the ${name} on the PATH is 0.9.1`,
    );
  });

  test('shows on its screen whether it works, and what is typed', () => {
    const read = (...how) => readScreen({ rows: dialect.screen(...how), pane: { cursorRow: null } });
    expect(read('', false)).toMatchObject({ client: name, input: '', isWorking: false });
    expect(read('half a draft', false)).toMatchObject({ client: name, input: 'half a draft' });
    expect(read('', true)).toMatchObject({ client: name, isWorking: true });
  });
});

test("Copilot CLI is answered in its own words through Claude Code's hooks, unless it has hooks of its own", () => {
  const project = pairProject();
  const copilot = DIALECTS.find(({ name }) => name === 'copilot');
  const bo = sender(project, copilot, 'bo', { hookOf: 'claude', env: { COPILOT_CLI: '1' } });
  expect(copilot.refusal(bo(copilot.beforeEdit('src/fare.ts')))).toContain('only the driver edits');
  expect(readClientSession({ root: project.root, team: 'ferry' }, 'bo').client).toBe('copilot');
  project.ok('hooks', 'install', 'copilot');
  expect(bo(copilot.beforeEdit('src/fare.ts')).output).toEqual({});
});

test("Gemini CLI is given the user's own policies beside ours, which would otherwise replace them", () => {
  const project = new Project().write('.gemini/settings.json', { policyPaths: ['/mine.toml'] });
  const options = { folder: project.root, model: null, sessionId: null, extraArgs: [] };
  expect(ADAPTERS.gemini.launch.args(options)).toEqual([
    '--policy=/mine.toml',
    expect.stringMatching(/pair.toml$/),
    '-i',
  ]);
});

test("a conversation of Gemini CLI's is resumed under a name that its cleanup spares, and is counted once", () => {
  const chats = '../home/.gemini/tmp/project/chats';
  const gemini = DIALECTS.find(({ name }) => name === 'gemini');
  const project = pairProject().write(`${chats}/session-1-session-.jsonl`, gemini.transcript);
  const ada = sender(project, gemini, 'ada');
  ada({ ...gemini.afterCommand('ls'), transcript_path: project.path(`${chats}/session-1-session-.jsonl`) });
  ADAPTERS.gemini.launch.resumeUnprompted(readClientSession({ root: project.root, team: 'ferry' }, 'ada'));
  expect(fs.readdirSync(project.path(chats))).toEqual(['session-1-session--kept.jsonl']);

  const stub = `${chats}/session-2-session-.jsonl`;
  project.write(stub, '');
  ada({ ...gemini.start(), transcript_path: project.path(stub) });
  project.append(`${chats}/session-1-session--kept.jsonl`, gemini.transcript.replaceAll('"a"', '"b"'));
  expect(project.status().agents.find(({ name }) => name === 'ada').tokens).toBe(2100);
});
