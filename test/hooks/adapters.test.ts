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
import { announceEnd, RESTARTED } from '../../src/protocols/presence/ending.ts';
import { tmuxOf } from '../support/tmux.ts';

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

// Within a minute of the start, the stub takes the name that the conversation had.
test.for([1, 2])(
  "a conversation of Gemini CLI's is resumed under a name that its cleanup spares, and is counted once (minute %i)",
  (minute) => {
    const chats = '../home/.gemini/tmp/project/chats';
    const gemini = DIALECTS.find(({ name }) => name === 'gemini');
    const project = pairProject().write(`${chats}/session-1-session-.jsonl`, gemini.transcript);
    const ada = sender(project, gemini, 'ada');
    ada({ ...gemini.afterCommand('ls'), transcript_path: project.path(`${chats}/session-1-session-.jsonl`) });
    ADAPTERS.gemini.launch.resumeUnprompted(readClientSession({ root: project.root, team: 'ferry' }, 'ada'));
    expect(fs.readdirSync(project.path(chats))).toEqual(['session-1-session--kept.jsonl']);

    const stub = `${chats}/session-${minute}-session-.jsonl`;
    project.write(stub, '');
    ada({ ...gemini.start(), transcript_path: project.path(stub) });
    project.append(`${chats}/session-1-session--kept.jsonl`, gemini.transcript.replaceAll('"a"', '"b"'));
    expect(project.status().agents.find(({ name }) => name === 'ada').tokens).toBe(2100);
  },
);

const dialectOf = (client) => DIALECTS.find(({ name }) => name === client);
const adaIn = (project) => project.status().agents.find(({ name }) => name === 'ada');
const later = () => new Date(Date.now() + 1000).toISOString();

test("Copilot CLI's hooks go to the top of the repository, where it looks for them", () => {
  const project = new Project().initGit().write('web/.popcorn-xp/.gitignore', '*\n');
  const web = new Project('project/web', project);
  expect(web.ok('hooks', 'install', 'copilot')).toContain(project.path('.github/hooks/popcorn.json'));
  expect(web.ok('doctor')).toContain('hooks for copilot: installed');
  expect(project.git('status', '--porcelain')).toBe('');
  web.ok('init', 'ferry', '--agents', 'ada,bo');
  const copilot = dialectOf('copilot');
  sender(web, copilot, 'ada', { env: { CLAUDE_PROJECT_DIR: project.root } })(copilot.prompt('Go on'));
  expect(adaIn(web).state).toBe('working');
  web.ok('hooks', 'remove', 'copilot');
  expect(project.has('.github')).toBe(false);
});

test('Copilot CLI has failed only once it has given up, and its subagent is held to its rules', () => {
  const project = pairProject().write(TRANSCRIPT, '');
  const copilot = dialectOf('copilot');
  const [ada, bo] = ['ada', 'bo'].map((agent) => sender(project, copilot, agent));
  ada(copilot.prompt('Go on'));
  ada({ hook_event_name: 'ErrorOccurred', error_context: 'model_call', error: { message: 'Try 1 of 5' } });
  expect(adaIn(project).state).toBe('working');
  const line = { type: 'session.error', data: { message: '429 Slow down' }, timestamp: later() };
  project.append(TRANSCRIPT, `${JSON.stringify(line)}\n`);
  expect(adaIn(project)).toMatchObject({ state: 'failed', reason: '429 Slow down' });

  bo(copilot.prompt('Go on'));
  const helper = { session_id: 'helper', agent_id: 'helper', parent_agent_id: 'session-of-bo' };
  expect(copilot.refusal(bo({ ...copilot.beforeEdit('fare.ts'), ...helper }))).toContain('only the driver');
});

test("Gemini CLI's turn fails with the cause in its transcript, whatever it had said before", () => {
  const content = '[API Error: {"error":{"code":401,"message":"Bad key"}}]';
  const line = { id: 'b', timestamp: '2026-01-01T00:00:00Z', type: 'error', content };
  const project = pairProject().write(TRANSCRIPT, `${JSON.stringify(line)}\n`);
  const gemini = dialectOf('gemini');
  sender(project, gemini, 'ada')({ ...gemini.stop(), prompt_response: 'Let me look.' });
  expect(adaIn(project)).toMatchObject({ state: 'failed', reason: '401 Bad key' });
});

test("Gemini CLI's first prompt waits until the user has answered for the folder", async () => {
  const project = pairProject().write('../screen', '│ ● 1. Trust folder (project) │\n');
  const gemini = dialectOf('gemini');
  const pane = tmuxOf(project).open(['sh', '-c', 'cat ../screen; sleep 600']);
  await pane.shows('Trust');
  const begin = (env) => gemini.hold(sender(project, gemini, 'ada', { env })(gemini.prompt('Begin')));
  expect(begin({})).toBeUndefined();
  expect(begin({ TMUX_PANE: pane.id })).toContain('until you trust');
  expect(adaIn(project)).toMatchObject({ state: 'asking', reason: 'whether to trust the project' });
  project.write('../home/.gemini/trustedFolders.json', { [project.root]: 'TRUST_FOLDER' });
  expect(begin({ TMUX_PANE: pane.id })).toBeUndefined();
});

test('a dialog of which no hook tells is seen on the screen, after a silence', async () => {
  const project = pairProject();
  const gemini = dialectOf('gemini');
  project.write('../screen', '│ Usage limit reached. │\n│ ● 1. Keep trying │\n│   2. Stop │\n');
  const pane = tmuxOf(project).open(['sh', '-c', 'cat ../screen; sleep 600']);
  await pane.shows('Stop');
  project.ok('bind', 'ada', pane.id);
  sender(project, gemini, 'ada')(gemini.prompt('Go on'));
  const [ada] = project.status({ minutesLater: 1 }).agents;
  expect(ada).toMatchObject({ state: 'asking', reason: 'Usage limit reached.' });
});

test('the last hooks of a client that popcorn ends do not bring it back', () => {
  const project = pairProject();
  const copilot = dialectOf('copilot');
  const ada = sender(project, copilot, 'ada');
  ada(copilot.beforeCommand('ls'));
  announceEnd({ root: project.root, team: 'ferry' }, 'ada', RESTARTED);
  for (const event of [copilot.afterCommand('ls'), copilot.stop(), copilot.end()]) ada(event);
  expect(adaIn(project)).toMatchObject({ state: 'exited', reason: RESTARTED });
  expect(project.ok('feed', '--once')).not.toContain('was back');
});

test("Copilot CLI is answered once where a run makes it run the main worktree's hooks too", () => {
  const project = pairProject();
  const copilot = dialectOf('copilot');
  const bo = sender(project, copilot, 'bo', { env: { POPCORN_COPILOT_FOLDER: project.path('src') } });
  project.write('src/a.ts', '');
  const refusalIn = (folder) =>
    copilot.refusal(bo({ ...copilot.beforeEdit(project.path('src/a.ts')), cwd: project.path(folder) }));
  expect(['src', '.popcorn-xp'].map(refusalIn)).toEqual([
    expect.stringContaining('only the driver'),
    undefined,
  ]);
});
