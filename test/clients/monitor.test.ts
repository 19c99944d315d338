import { expect, onTestFinished, test, vi } from 'vitest';
import { answerPrompt, showPrompt } from '../../src/actions/answer-prompt.ts';
import { boardAt } from '../../src/board/board.ts';
import { LiveProject } from '../../src/board/live.ts';
import { timelineOf } from '../../src/board/timeline.ts';
import { readerMarker } from '../../src/briefs/reader.ts';
import { readClientSession } from '../../src/protocols/identity/client-sessions.ts';
import { defaultConfig } from '../../src/platform/config.ts';
import { localPid } from '../../src/platform/processes.ts';
import { Project } from '../support/project.ts';
import { tmuxOf } from '../support/tmux.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { DialogAnswerer } from './support-lead.ts';
import { ALL_CLIENTS, connect } from './support.ts';

/** Runs until the test writes the file `go`, and needs the human's leave in either client. */
const WAIT = `node -e "setInterval(() => require('fs').existsSync('go') && process.exit(), 50)"`;

/** The board as a console that has been open all along has it. */
function watch(project) {
  const live = new LiveProject({ root: project.root, team: null, ...defaultConfig() }, () => undefined);
  live.start();
  onTestFinished(() => live.stop());
  return () => boardAt(live.files, Date.now());
}

async function start(client) {
  const project = new Project().initGit();
  const model = await connect(project, client);
  vi.stubEnv('XDG_STATE_HOME', `${project.env.HOME}/.local/state`);
  onTestFinished(() => vi.unstubAllEnvs());
  project.ok('init', 'ferry', '--agents', 'ada,bo');
  project.ok('hooks', 'install', client.name);
  project.ok('assign', '--title', 'Price a trip', '--driver', 'ada', '--navigator', 'bo');
  project.session('ready', 'bo', 'T1', 'risk_check', 'Zone 0 is falsy');
  const board = watch(project);
  const delays = [];

  /** Waits until the live board says this of ada, notes how long that took, and has a fresh `status` agree. */
  async function becomes(what, expected, from = Date.now()) {
    const ada = () => board().agents.find(({ name }) => name === 'ada');
    await expect.poll(ada, { message: what }).toMatchObject(expected);
    delays.push(`${what} ${((Date.now() - from) / 1000).toFixed(1)} s`);
    const fresh = project.start('status', '--json');
    await fresh.exited;
    expect(JSON.parse(fresh.stdout).agents[0], what).toMatchObject({ state: expected.state });
  }

  /** With a prompt, because a client that starts without one is woken for its assignment. */
  function open() {
    const command = [client.name, ...client.interactiveArgs, client.promptFlag, 'Begin'];
    const pane = tmuxOf(project).open(command, { env: { POPCORN_AGENT: 'ada' } });
    project.ok('bind', 'ada', pane.id);
    return pane;
  }
  return { project, model, board, delays, becomes, open };
}

/** Claude Code drops a key that comes in the first moment of a dialog. */
async function approveIn(pane, { asks }) {
  await pane.shows(asks);
  const screenAfterEnter = () => {
    pane.press('Enter');
    return pane.screen();
  };
  await expect.poll(screenAfterEnter, { interval: 200 }).not.toMatch(asks);
}

/** Some clients want a second Esc. */
async function interrupt(pane, { works }) {
  await pane.shows(works);
  const screenAfterEscape = () => {
    if (works.test(pane.screen())) pane.press('Escape');
    return pane.screen();
  };
  await expect.poll(screenAfterEscape, { interval: 400 }).not.toMatch(works);
}

/** A step that notes when the model gave it. */
function timed(step) {
  const noted = { ...step, meanwhile: () => void (noted.at = Date.now()) };
  return noted;
}

async function timeOf(step) {
  await expect.poll(() => step.at, { timeout: 60_000 }).toBeDefined();
  return step.at;
}

test.for(ALL_CLIENTS)(
  '$name is on the board in every state that it can be in',
  async (client, { annotate }) => {
    const { project, model, board, delays, becomes, open } = await start(client);
    const needs = () => board().needs.map(({ kind, subject }) => `${kind} ${subject}`);
    await becomes('not started', { state: 'not_started', liveness: 'waiting' });
    expect(needs()).toEqual([]);

    const ask = timed({ run: WAIT, escalate: true, usage: { input: 5000, output: 70 } });
    const answer = timed({
      say: 'I am stuck: which rounding rule applies?',
      usage: { input: 60_000, output: 30 },
    });
    model.script([ask, answer]);
    const pane = open();
    await becomes(
      'asking',
      { state: 'asking', client: client.name, prompt: { whole: WAIT } },
      await timeOf(ask),
    );
    await approveIn(pane, client);
    await becomes('approved in its pane', { state: 'working', liveness: 'active', toolCall: { text: WAIT } });
    project.write('go', '');
    await becomes(
      'at its prompt',
      { state: 'resting', lastWords: { text: answer.say } },
      await timeOf(answer),
    );
    expect(needs()).toContain('question ada');
    // Each has a window of its own size.
    const contextPercent = { claude: 6, codex: 23, opencode: 30, copilot: 36, gemini: 10 }[client.name];
    await becomes(
      'tokens',
      { state: 'resting', tokens: 65_100, contextPercent, model: expect.any(String) },
      answer.at,
    );

    model.script([{ run: 'git commit --allow-empty -m denied', escalate: true }]);
    await pane.send('Commit');
    await pane.shows(client.asks);
    await expect.poll(needs).toContain('permission_prompt ada');
    pane.press('Escape');
    await becomes('denied in its pane', { state: 'resting', reason: 'interrupted' });

    const never = new Promise(() => undefined);
    model.script([{ meanwhile: () => never }]);
    await pane.send('Think');
    await becomes('working', { state: 'working', toolCall: null });
    await expect.poll(() => model.requests.main).toHaveLength(1);
    await interrupt(pane, client);
    await becomes('interrupted', { state: 'resting', reason: 'interrupted' });

    const limit = timed({ fail: client.retriesLimit ? 401 : 429 });
    model.follow(() => limit);
    pane.press('C-u');
    await pane.send('Go on');
    await becomes(
      'failed',
      { state: 'failed', reason: expect.stringMatching(/limit|429|401/) },
      await timeOf(limit),
    );
    expect(needs()).toContain('failed ada');

    await pane.send('/exit');
    await becomes('quit', { state: 'exited', reason: 'it quit' });
    expect(needs()).toContain('exited ada');

    const back = timed({ say: 'Back again.' });
    model.script([back]);
    open();
    await becomes('started again', { state: 'resting', lastWords: { text: back.say } }, await timeOf(back));
    process.kill(localPid(readClientSession({ root: project.root, team: null }, 'ada').process), 'SIGKILL');
    await becomes('killed', { state: 'exited', evidence: { source: 'process' } });

    const reported = model.log
      .filter(({ step }) => step.say ?? step.run)
      .map(({ step }) => step.usage ?? { input: 1000, output: 100 });
    expect(project.status().tasks[0].tokens).toBe(
      reported.reduce((sum, { input, output }) => sum + input + output, 0),
    );
    const episodes = timelineOf(board().histories).filter(({ kind }) => /prompt|failure|exit/.test(kind));
    expect(episodes.map(({ kind }) => kind)).toEqual(['prompt', 'prompt', 'failure', 'exit', 'exit']);
    await annotate(delays.join(', '));
  },
);

test.for(ALL_CLIENTS)("$name's prompts are answered as they were shown, and only then", async (client) => {
  const { project, model, becomes, open } = await start(client);
  const place = { root: project.root, team: 'ferry' };
  const shows = async (whole) => {
    const look = () => showPrompt(place, 'ada');
    await expect
      .poll(look)
      .toMatchObject({ prompt: { whole: expect.stringMatching(whole) }, obstacles: { allow: null } });
    return look();
  };
  // OpenCode shows only five lines of a command, in a pane of any height.
  const length = client.name === 'opencode' ? 5 : 40;
  const many = Array.from({ length }, (_, index) => `touch file-${index}`).join('\n');
  const edit = client === codex ? `${project.base}/fare.ts` : project.path('fare.ts');
  model.script([
    { run: many, escalate: true },
    { write: edit, text: 'export const fare = 3;\n' },
    { run: 'git commit --allow-empty -m "a message that is long enough to be wrapped"', escalate: true },
  ]);
  const pane = open();
  await pane.shows(client.asks);
  const resize = (rows) => tmuxOf(project).run('resize-window', '-t', pane.id, '-x', '60', '-y', rows);
  if (length === 40) {
    resize('24');
    // What the pane has no room to show cannot be allowed from here.
    await expect
      .poll(() => showPrompt(place, 'ada'))
      .toMatchObject({ obstacles: { allow: expect.any(String), deny: null } });
  }
  resize('90');

  const first = await shows(many);
  await answerPrompt(place, first, 'allow');
  const second = await shows(/fare/);
  // Copilot reports only the file, and the console shows its dialog too.
  expect(second.prompt.whole + second.dialog.text).toContain('export const fare = 3;');
  expect(project.has(`file-${length - 1}`)).toBe(true);
  await expect(answerPrompt(place, first, 'allow')).rejects.toThrow('no longer there. No key was pressed');
  await answerPrompt(place, second, 'allow');

  const third = await shows('git commit');
  expect(project.has(edit.replace(project.root, '.').replace(project.base, '..'))).toBe(true);
  const presence = '.popcorn-xp/.console/presence/ada.json';
  const honest = project.read(presence);
  project.write(presence, honest.replaceAll('git commit --allow-empty', 'echo'));
  expect((await showPrompt(place, 'ada')).obstacles.allow).toMatch('asks about something else');
  project.write(presence, honest);
  await answerPrompt(place, third, 'deny');
  await becomes('denied', { state: 'resting', reason: 'interrupted' });
  expect(project.git('log', '--oneline')).not.toContain('a message');
});

test("Claude Code's question, and the prompt of a subagent, are on the board until they are answered", async () => {
  const { model, board, becomes, open } = await start(claude);
  const options = ['Up', 'Down'].map((label) => ({ label, description: label }));
  const questions = [{ question: 'Round which way?', header: 'Rounding', options, multiSelect: false }];
  model.script(
    [
      { tool: 'AskUserQuestion', input: { questions } },
      { spawn: 'general-purpose' },
      { say: 'It is under way.' },
      { say: 'It is done.' },
    ],
    [{ run: 'git commit --allow-empty -m helper' }, { say: 'Committed.' }],
  );
  const pane = open();
  await becomes('a question', { state: 'asking', prompt: { kind: 'question', text: 'Round which way?' } });
  expect(board().needs[0].text).toBe('ada is waiting for you with a question: Round which way?');
  await pane.shows('enter to select');
  pane.press('Enter');
  // The subagent runs in the background, and its parent's turn ends beside its prompt.
  await pane.shows('It is under way');
  await becomes('its subagent asks', {
    state: 'asking',
    prompt: { text: 'git commit --allow-empty -m helper' },
  });
  await approveIn(pane, claude);
  await becomes('at its prompt', { state: 'resting', lastWords: { text: 'It is done.' }, tokens: 6 * 1100 });
});

test('Codex has exited when its window is killed, although the daemon that ran its hooks lives on', async ({
  annotate,
}) => {
  const { project, model, becomes, delays } = await start(codex);
  // The flag that trusts hooks unasked also does without the daemon.
  const pane = tmuxOf(project).open(['codex'], { env: { POPCORN_AGENT: 'ada' } });
  const human = new DialogAnswerer([pane]);
  await human.until(() => human.answered.length > 0 && codex.prompt.test(pane.screen()), 60_000);
  project.ok('bind', 'ada', pane.id);
  model.script([{ say: 'Hello.' }]);
  await pane.send(readerMarker({ team: 'ferry', agent: 'ada' }));
  await becomes('at its prompt', { state: 'resting', lastWords: { text: 'Hello.' } });
  expect(readClientSession({ root: project.root, team: null }, 'ada').isProcessShared).toBe(true);
  process.kill(-Number(pane.ask('pane_pid')), 'SIGKILL');
  await becomes('killed', { state: 'exited' });
  await annotate(delays.join(', '));
});
