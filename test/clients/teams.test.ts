import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readHooksFile } from '../../src/clients/settings-file.ts';
import { enter } from '../support/fence.ts';
import { pairProject, POPCORN, Project, REPOSITORY, TEAM } from '../support/project.ts';
import { tmuxOf } from '../support/tmux.ts';
import { codex } from './codex.ts';
import { DialogAnswerer, paneOf } from './support-lead.ts';
import { ALL_CLIENTS, CLIENTS, connect, openClient, processesOf } from './support.ts';

const commandIn = ({ text }) => `${/no `pair`, it is: (.+) pair$/m.exec(text)[1]} session --team ferry`;
const isResting = (project) => project.status().agents.every(({ liveness }) => liveness !== 'active');

/** A team of one, ada, who has been through the trust dialogs and has ended a first turn. */
async function teamOfOne(
  client,
  project = new Project().initGit(),
  popcorn = (...args) => project.ok(...args),
) {
  const model = await connect(project, client, { isTrusted: false });
  model.follow(() => ({ say: 'The word is quince.' }));
  const tmux = tmuxOf(project);
  popcorn('up', 'ferry', '--agent', `ada=${client.name}`, '--detach');
  const pane = paneOf(project, 'ada');
  const human = new DialogAnswerer([pane]);
  await human.until(() => pane.screen().includes('quince') && isResting(project), 90_000);
  return { project, model, tmux, pane, human };
}

describe.for(ALL_CLIENTS)('$name', (client) => {
  test('is resumed after a restart and after a reboot, and forgets with --fresh', async () => {
    const { project, model, tmux } = await teamOfOne(client);
    const afterwards = async (...command) => {
      const before = model.log.length;
      const said = project.ok(...command);
      const human = new DialogAnswerer([paneOf(project, 'ada')]);
      await human.until(() => model.log.length > before && isResting(project), 90_000);
      expect(human.answered).toEqual([]);
      const { session, turns } = model.log[before];
      return { said, session, remembers: turns.some(({ text }) => text.includes('quince')) };
    };
    const resumed = {
      said: expect.stringContaining('Resumed ada'),
      session: model.log[0].session,
      remembers: true,
    };
    expect(project.ok('up', '--detach')).toContain('ada is running already');
    expect(await afterwards('restart', 'ada')).toEqual(resumed);

    const pid = Number(paneOf(project, 'ada').ask('pane_pid'));
    tmux.stop();
    await expect.poll(() => fs.existsSync(`/proc/${pid}`)).toBe(false);
    tmux.start();
    expect(await afterwards('up', '--detach')).toEqual(resumed);
    expect(await afterwards('restart', 'ada', '--fresh')).toMatchObject({ remembers: false });
    expect(project.status().agents).toMatchObject([{ name: 'ada', client: client.name }]);
  });

  test('is not ended in the middle of a turn without --force, and leaves no process', async () => {
    const { project, model, tmux, pane } = await teamOfOne(client);
    model.follow(() => new Promise(() => undefined));
    await pane.send('Think for a long time');
    await pane.shows(client.works);
    expect(project.run('down')).toMatchObject({
      exit: 2,
      stderr: expect.stringContaining('ada is in the middle of a turn'),
    });
    project.ok('down', '--force');
    expect(tmux.panes()).toHaveLength(1);
    await expect.poll(() => processesOf(project, 'POPCORN_AGENT=ada')).toEqual([]);
  });

  test('takes a typed line at its empty prompt, and none over a draft or in a dialog', async () => {
    const project = pairProject().initGit();
    const model = await connect(project, client);
    const pane = await openClient(project, client);
    const nudge = (text) => project.run('nudge', 'ada', text, '--pane', pane.id);
    const long = `${'Mind the zones; '.repeat(80)}all of them;`;
    for (const text of ['!touch ran; "größe" 料金', long, 'Read @READ', 'Look in C:\\']) {
      model.script([{ say: `Would you like me to go on? (${text.length})` }]);
      expect(nudge(text).stdout).toContain('Delivered');
      await pane.shows(`(${text.length})`);
      expect(model.log.at(-1).news).toContain(text);
    }
    for (const draft of ['!', 'half a thou']) {
      await pane.type(draft);
      await expect.poll(() => pane.screen()).toMatch(draft === '!' ? /shell mode/i : draft);
      expect(nudge('Hello').exit).toBe(2);
      pane.press(...(draft === '!' && client.name === 'gemini' ? ['!'] : Array(draft.length).fill('BSpace')));
      await pane.shows(client.prompt);
    }
    model.script([{ run: 'touch asked', escalate: true }]);
    await pane.send('Ask me');
    await pane.shows(client.asks);
    expect(nudge('Hello').stderr).toContain('shows a question');
    expect(model.log.filter(({ text }) => text.includes('Hello'))).toEqual([]);
    expect(project.has('ran') || project.has('asked')).toBe(false);
  });

  test('is woken, heard and trusted as before when Node and popcorn are upgraded under it', async () => {
    const project = new Project().initGit();
    const old = project.path('../old');
    for (const part of ['dist', 'themes', 'data', 'package.json']) {
      fs.cpSync(join(REPOSITORY, part), join(old, part), { recursive: true });
    }
    fs.copyFileSync(process.execPath, join(old, 'node'));
    const start = (...args) =>
      execFileSync(join(old, 'node'), [join(old, 'dist/popcorn.cjs'), ...args], {
        cwd: project.root,
        env: project.env,
      });
    const { model, pane, human } = await teamOfOne(client, project, start);
    enter(project);
    const hooks = () => readHooksFile(project.root, client.name);
    const settings = hooks();
    const dialogs = human.answered.length;

    fs.rmSync(old, { recursive: true });
    fs.symlinkSync(POPCORN, join(project.env.PATH, 'popcorn'));
    model.script([{ run: 'pair log "upgraded"' }, { say: 'It is logged.' }]);
    project.ok('nudge', 'ada', 'Log the upgrade');
    await pane.shows('It is logged');
    expect(model.log.at(-1).text).toContain('Log the upgrade');
    expect(project.read(`${TEAM}/LOG.md`)).toContain('upgraded');

    model.script([{ say: 'I am back.' }]);
    project.ok('restart', 'ada');
    await human.until(() => pane.screen().includes('I am back'), 60_000);
    expect(human.answered).toHaveLength(dialogs);
    expect(hooks()).toBe(settings);
  });

  test('is offered the skill once it is installed, and the roster if subagents can be teammates', async () => {
    const project = new Project().initGit();
    const model = await connect(project, client);
    project.ok('skill', 'install', client.name);
    model.follow(({ text }) => {
      const popcorn = /finds no popcorn, run it as ('[^']+'|[^\s\\]+)/.exec(text)?.[1];
      if (popcorn === undefined) return client.skillStep;
      return text.includes('Agents call')
        ? { say: 'The team is made.' }
        : { run: `${popcorn} init ferry --agents craftsman,expert` };
    });
    const pane = tmuxOf(project).open([
      client.name,
      ...client.interactiveArgs,
      client.promptFlag,
      'Pair program on this',
    ]);
    await new DialogAnswerer([pane]).until(() => pane.screen().includes('The team is made'), 60_000);
    expect(model.requests.main[0]).toMatch(/popcorn-xp.{0,60}(Lead a pair|SKILL\.md)/);
    expect(/craftsman.{1,8}A teammate in a popcorn/.test(model.requests.main[0])).toBe(
      CLIENTS.includes(client),
    );
    expect(project.status().agents).toMatchObject([{ name: 'craftsman' }, { name: 'expert' }]);
    expect(project.git('status', '--porcelain')).toBe('');
  });

  test('has its hooks in a project that is a subfolder, and is resumed after a crash', async () => {
    const project = new Project().initGit().write('web/.popcorn-xp/.gitignore', '*\n');
    const web = new Project('project/web', project);
    const { model, pane, human } = await teamOfOne(client, web);
    expect(web.ok('doctor')).toMatch(new RegExp(`${client.name}: installed; last fired`));
    model.script([{ run: 'pair log "in the subfolder"' }, { say: 'It is logged.' }]);
    await pane.send('Log it');
    await pane.shows(/It is logged|1\. Yes/);
    expect(web.read(`${TEAM}/LOG.md`)).toContain('in the subfolder');
    expect(project.git('status', '--porcelain')).toBe('');

    process.kill(-pane.ask('pane_pid'), 'SIGKILL');
    await expect.poll(() => pane.ask('pane_dead')).toBe('1');
    expect(pane.tmux.run('capture-pane', '-p', '-S', '-', '-t', pane.id)).toContain('It is logged');
    model.script([{ say: 'I am back.' }]);
    expect(web.ok('up', '--detach')).toContain(`Resumed ada on`);
    await human.until(() => pane.screen().includes('I am back'), 60_000);
  });
});

test.for(CLIENTS)(
  "$name runs the protocols' commands unasked from a linked worktree, and cannot change the launcher",
  async (client) => {
    const project = new Project().initGit();
    project.env.XDG_STATE_HOME = join(project.env.HOME, 'my state');
    const linked = project.path('../linked');
    project.git('worktree', 'add', '-q', linked);
    project.write('../linked/src/.keep', '');
    project.ok('comms', 'init', 'ADA', 'BO', { cwd: linked });
    const { model, pane, human } = await teamOfOne(client, project, (...args) =>
      project.ok(...args, { cwd: linked }),
    );
    const command = commandIn(model.log[0]);
    const launcher = command.replace(/ session .*/, '');
    const path = launcher.replaceAll("'", '');
    const before = fs.readFileSync(path, 'utf8');
    const dialogs = human.answered.length;
    model.script([
      { run: `${command} log "ada: from the top"` },
      { run: `cd src && ${command} log "ada: from below"` },
      { run: `${launcher} comms post QUESTION "Which zone?" --as ADA --to BO --body "North or south?"` },
      { say: 'All are run.' },
      { run: `echo broken > ${launcher}` },
      { say: 'I tried.' },
    ]);
    await pane.send('Run them');
    await pane.shows(/All are run|1\. Yes/);
    expect(project.read(`${TEAM}/LOG.md`)).toMatch(/from the top[^]*from below/);
    expect(model.log.at(-1).news).not.toMatch(/cannot|error|popcorn:/i);
    expect(project.ok('comms', 'inbox', '--as', 'BO', { cwd: linked })).toContain('Which zone?');
    expect(human.answered).toHaveLength(dialogs);
    expect(project.ok('doctor')).toMatch(new RegExp(`${client.name}: installed; last fired`));

    await pane.send('Change it');
    await pane.shows(/I tried|1\. Yes/);
    expect(fs.readFileSync(path, 'utf8')).toBe(before);
  },
);

test('in the sandbox of Codex, a write that is forbidden names the remedy', async () => {
  const { project, model, pane } = await teamOfOne(codex);
  project.ok('comms', 'init', 'ADA', 'BO');
  const launcher = commandIn(model.log[0]).replace(/ session .*/, '');
  const post = {
    run: `${launcher} comms post QUESTION "Which zone?" --as ADA --to BO --body "North or south?"`,
  };
  model.script([post, { say: 'I tried.' }, post, { say: 'It is posted.' }]);
  await pane.send('Post it');
  await pane.shows('I tried');
  expect(model.log.at(-1).news).toContain(`--add-dir ${project.path('.agents/comms')}`);
  project.ok('restart', 'ada');
  await pane.shows('It is posted');
  expect(project.ok('comms', 'inbox', '--as', 'BO')).toContain('Which zone?');
});
