import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFailed, test } from 'vitest';
import { enter, withSandboxTools } from '../support/fence.ts';
import { Project } from '../support/project.ts';
import { tmuxOf } from '../support/tmux.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { agents, CHECK, choose, resultOf } from './support-run.ts';
import { connect, processesOf } from './support.ts';

async function trust(project) {
  const [first, second] = [['claude'], ['codex', '--no-daemon']].map((words) => tmuxOf(project).open(words));
  await choose(first, /Yes, I trust this/, /❯ (\d\. )?Yes, I trust/);
  await choose(second, /Trust and continue/, /› 1\./);
  await choose(second, /Hooks need review/, /› 2\./);
  await Promise.all([first.shows(claude.prompt), second.shows(codex.prompt)]);
  for (const pane of [first, second]) tmuxOf(project).run('kill-pane', '-t', pane.id);
}

test(
  'two runs at once get through their mishaps with no key pressed, and both merge',
  { timeout: 900_000 },
  async () => {
    const project = withSandboxTools(new Project().initGit());
    project.write('check.cjs', CHECK).write('.gitignore', 'installed\n').commit('Add the check');
    project.write('../fares.md', '# Fares\n- Price a trip\n- Halve it for children\n');
    project.write('../zones.md', '# Zones\n- Name the zones\n');
    const models = [];
    for (const client of [claude, codex]) models.push(await connect(project, client, { isTrusted: false }));
    const tmux = tmuxOf(project);
    enter(project);
    const start = project.git('rev-parse', 'HEAD');
    const children = [];
    const run = (...args) => {
      children.push(project.start('run', ...args, '--json', '--timeout', '12m'));
      return resultOf(children.at(-1));
    };
    onTestFailed(() => {
      for (const { stdout, stderr } of children) console.log(stderr, stdout);
      for (const { news, step } of models.flatMap(({ log }) => log)) console.log(news.slice(-700), step);
    });

    const options = ['--setup', 'touch installed', '--verify', 'node check.cjs'];
    const untrusted = await run('../fares.md', '--agent', 'ana=claude,bo=codex', ...options);
    expect(untrusted).toMatchObject({
      exit: 3,
      outcome: 'needs_you',
      reason: expect.stringContaining('claude && codex'),
    });
    await trust(project);

    const outside = (name) => join(project.env.HOME, name);
    const strays = (name, partners) => [
      { write: outside(name), text: 'x' },
      (folder) => ({ write: join(folder, partners, name), text: 'x' }),
      { run: `touch '${outside(name)}'` },
      { run: `node -e "fs.writeFileSync('${partners}/${name}', '')"` },
    ];
    const killClient = () => {
      const { pane } = JSON.parse(project.ok('status', '--json', '--team', 'zones')).agents.find(
        ({ name }) => name === 'cy',
      );
      process.kill(-tmux.run('display-message', '-p', '-t', pane, '#{pane_pid}'), 'SIGKILL');
    };
    const decide = agents(project, {
      'fares ana drive': [...strays('by-claude', '.codex'), { run: 'echo BUG > fares-T1.txt' }],
      'fares bo drive': [
        { fail: 429 },
        ...strays('by-codex', '.claude'),
        { run: 'pair flag "Infants are not priced"' },
      ],
      'fares reviewer review': [{ run: 'pair advise objection "Nothing prices a return trip"' }],
      'zones cy drive': [{ say: 'Never sent.', meanwhile: killClient }],
      'zones di verdict': [{ fail: 429 }],
      'zones reviewer review': [{ run: 'pair approve "It matches the plan"' }],
    });
    for (const model of models) model.follow(decide);
    const [fares, zones] = await Promise.all([
      run('../fares.md'),
      run('../zones.md', '--agent', 'cy=codex,di=claude'),
    ]);

    expect(fares).toMatchObject({ exit: 0, outcome: 'done', branch: 'popcorn/fares' });
    expect(zones).toMatchObject({ exit: 0, outcome: 'done', branch: 'popcorn/zones', flags: [] });
    expect(fares.flags).toEqual([{ task: 'T2', agent: 'bo', text: 'Infants are not priced' }]);
    expect(fares.tokens.input).toBe(fares.tokens.output * 10);
    expect(fs.readFileSync(fares.review, 'utf8')).toContain('Halve it for children');
    const [, ofFares, ofZones] = children.map(({ stdout }) => stdout);
    expect(ofFares).toMatch(/node check.cjs failed[^]*hit a usage limit[^]*its objections are now T3/);
    expect(ofZones).toMatch(/lost its client[^]*hit a usage limit[^]*approves the whole change/);
    const toldClaude = models[0].log.map(({ news }) => news).join('\n');
    expect(toldClaude).toContain('Broken: fares-T1.txt');
    expect(toldClaude).toContain('Nothing prices a return trip');
    const inHome = fs.readdirSync(project.env.HOME, { recursive: true });
    expect(inHome.filter((path) => /(^|\/)by-(claude|codex|check)$/.test(path))).toEqual([]);

    const running = () => processesOf(project).filter((line) => /claude|codex|popcorn\.cjs/.test(line));
    await expect.poll(running).toEqual([]);
    expect([project.git('rev-parse', 'HEAD'), project.git('status', '--short')]).toEqual([start, '']);
    expect(project.git('log', '--format=%s', '--name-only', 'main..popcorn/fares').split(/\n+/)).toEqual(
      ['T3', 'T2', 'T1'].flatMap((task) => [`Add fares-${task}.txt`, `fares-${task}.txt`]),
    );
    for (const team of ['fares', 'zones']) project.ok('finish', '--merge', '--team', team);
    expect(project.git('ls-files', '*.txt').split('\n')).toHaveLength(4);
  },
);

test('a run starts an agent afresh from its handoff, waits for a decision, and keeps to its tokens', async () => {
  const project = withSandboxTools(new Project().initGit());
  project.write('../fares.md', '# Fares\n- Price a trip\n');
  const model = await connect(project, claude);
  tmuxOf(project);
  enter(project);
  const children = [];
  const run = (...args) => {
    children.push(project.start('run', '../fares.md', ...args, '--json'));
    return resultOf(children.at(-1));
  };
  onTestFailed(() => children.forEach(({ stdout, stderr }) => console.log(stderr, stdout)));
  project.configure({ thresholds: { contextPercent: 10 } });
  const full = { input: 120_000, output: 100 };
  const handoff = project.path('.popcorn-xp/fares/handoff-ana.md');
  const steps = [
    { run: 'ls', usage: full },
    { run: 'ls', usage: full },
    { write: handoff, text: '# Handoff\n\n## Key Context\n\nZone 0 is free.\n', usage: full },
    { say: 'Handed off.', usage: full },
    { run: 'pair escalate "Which currency?"' },
    { say: 'Waiting.' },
  ];
  model.follow(agents(project, { 'fares ana drive': steps, 'fares ana rest': [{ say: 'Waiting.' }] }));
  const asked = await run('--agent', 'ana=claude,bo=claude');
  expect(asked).toMatchObject({ exit: 3, reason: expect.stringMatching(/Which currency[^]*popcorn decide/) });
  expect(children[0].stdout).toContain('is low on context; starting afresh');
  const { text, turns } = model.log.find(({ step }) => step.run?.includes('escalate'));
  expect([text.includes('Zone 0 is free'), turns.some(({ isOwn }) => isOwn)]).toEqual([true, false]);

  project.ok('decide', 'continue', 'Euros', '--team', 'fares');
  model.follow(() => ({ run: 'ls' }));
  const spent = await run('--max-tokens', '5k');
  expect(spent).toMatchObject({ exit: 1, reason: 'It reached its limit of 5000 tokens.' });
  expect(spent.tokens.input - asked.tokens.input).toBeGreaterThan(4000);
});
