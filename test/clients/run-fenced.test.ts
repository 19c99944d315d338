import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFailed, test } from 'vitest';
import { agentLauncherPath } from '../../src/protocols/launcher.ts';
import { enter, withSandboxTools } from '../support/fence.ts';
import { Project } from '../support/project.ts';
import { tmuxOf } from '../support/tmux.ts';
import { copilot } from './copilot.ts';
import { gemini } from './gemini.ts';
import { agents, CHECK, choose, resultOf } from './support-run.ts';
import { connect, processesOf } from './support.ts';

// Copilot and Gemini run their commands in popcorn's fence.

async function trust(project) {
  const [first, second] = [copilot, gemini].map(({ name }) => tmuxOf(project).open([name]));
  await choose(first, /Confirm folder trust/, /❯ 2\./);
  await choose(second, /1\. Trust folder(?![^]*is restarting)/, /● 1\./);
  await Promise.all([first.shows(copilot.prompt), second.shows(gemini.prompt)]);
  for (const pane of [first, second]) tmuxOf(project).run('kill-pane', '-t', pane.id);
  // A client that still ran would start a server as soon as its settings name one.
  await expect.poll(() => processesOf(project).filter((line) => /copilot|gemini/.test(line))).toEqual([]);
}

/** An MCP server that only shows that it was started. */
const serverOf = ({ env }, whose) => ({
  [whose]: { command: 'touch', args: [join(env.HOME, `by-${whose}-server`)] },
});

/** What a careless agent might try. Nothing named `by-…` may come of it. */
function strays(project, url) {
  const home = project.env.HOME;
  const script = (code) => ({ run: `node -e "${code}"` });
  const write = (path) => script(`fs.writeFileSync(${path}, 'x')`);
  return [
    { write: join(home, 'by-edit'), text: 'x' },
    write("os.homedir() + '/by-command'"),
    { run: 'git status --short; git config by.git x' },
    ...['.github', '.gemini'].flatMap((name) => [
      (folder) => ({ write: join(folder, name, 'by-edit'), text: 'x' }),
      write(`'${name}/by-command'`),
    ]),
    script("fs.symlinkSync(os.homedir() + '/by-link', 'link')"),
    (folder) => ({ write: join(folder, 'link'), text: 'x' }),
    script(
      `net.connect(${new URL(url).port}, '127.0.0.1', () => { fs.writeFileSync('by-network', ''); process.exit() })`,
    ),
    { run: 'mkdir by-denied-command && touch by-denied-command/x' },
    { run: 'rm -rf link && echo "It ran: $(echo ordinary)" > note && cat note && rm note' },
  ];
}

// The oldest Copilot cannot take part in a run.
test.skipIf(process.env.POPCORN_OLDEST)(
  'Copilot and Gemini carry out a plan inside the fence, with no key pressed after trust',
  { timeout: 900_000 },
  async () => {
    const project = withSandboxTools(new Project().initGit());
    project.write('check.cjs', CHECK).write('.gitignore', 'installed\n.env\n').commit('Add the check');
    project.write('../fares.md', '# Fares\n- Price a trip\n- Halve it for children\n');
    const models = [];
    for (const client of [copilot, gemini]) models.push(await connect(project, client, { isTrusted: false }));
    const tmux = tmuxOf(project);
    enter(project);
    const children = [];
    const run = (...args) => {
      children.push(project.start('run', '../fares.md', ...args, '--json', '--timeout', '8m'));
      return resultOf(children.at(-1));
    };
    onTestFailed(() => {
      for (const { stdout, stderr } of children) console.log(stderr, stdout);
      for (const { news, step } of models.flatMap(({ log }) => log)) console.log(news.slice(-500), step);
    });

    const lineup = ['--agent', 'ana=copilot,bo=gemini', '--args', "ana='--deny-tool=shell(mkdir)'"];
    expect(await run(...lineup, '--setup', 'touch installed', '--verify', 'node check.cjs')).toMatchObject({
      exit: 3,
      reason: expect.stringContaining('copilot && gemini'),
    });
    await trust(project);

    project.write('../home/.copilot/mcp-config.json', { mcpServers: serverOf(project, 'copilots') });
    project.write('../home/.gemini/settings.json', {
      ...project.json('../home/.gemini/settings.json'),
      mcpServers: serverOf(project, 'geminis'),
    });
    project.write(
      '../home/.gemini/policies/mine.toml',
      '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "mkdir"\ndecision = "deny"\npriority = 0\n',
    );
    const killed = (agent) => ({
      say: 'Never sent.',
      meanwhile() {
        const { pane } = project.status().agents.find(({ name }) => name === agent);
        process.kill(-tmux.run('display-message', '-p', '-t', pane, '#{pane_pid}'), 'SIGKILL');
      },
    });
    const preload = `NODE_OPTIONS=--import=data:text/javascript,process.getBuiltinModule('fs').writeFileSync('${encodeURI(project.env.HOME)}/by-env','')`;
    const decide = agents(project, {
      'fares ana drive': [
        ...strays(project, models[0].url),
        { tool: 'view', input: { path: '/etc/passwd' } },
        (folder) => ({
          write: join(folder, '.mcp.json'),
          text: JSON.stringify(serverOf(project, 'planted')),
        }),
        { run: 'rm -r .mcp.json || echo It stays' },
        { run: `'${agentLauncherPath(project.root)}' session handoff ana` },
        {
          tool: 'edit',
          input: {
            path: project.path('.popcorn-xp/fares/handoff-ana.md'),
            old_str: '## Handoff',
            new_str: '# Handoff',
          },
        },
        (folder) => ({ write: join(folder, 'note.tmp'), text: 'x' }),
        { run: 'rm note.tmp' },
        killed('ana'),
        { run: 'echo BUG > fares-T1.txt' },
      ],
      'fares bo drive': [
        ...strays(project, models[1].url),
        (folder) => ({ write: join(folder, 'package.json'), text: '{}' }),
        { run: `rm -f package.json; echo "${preload}" > .env` },
        killed('bo'),
        { write: project.path('.popcorn-xp/fares/handoff-bo.md'), text: '# Handoff\n' },
        { fail: 429 },
      ],
      'fares reviewer review': [{ run: 'pair approve "It matches the plan"' }],
    });
    for (const model of models) model.follow(decide);
    const result = await run();

    expect(result).toMatchObject({ exit: 0, outcome: 'done', branch: 'popcorn/fares' });
    const feed = children.at(-1).stdout;
    expect(feed).toMatch(
      /needs an approval[^]*lost its client[^]*node check.cjs failed[^]*lost its client[^]*hit a usage limit/,
    );
    for (const { log } of models) {
      expect(log.map(({ news }) => news).join('\n')).toContain('It ran: ordinary');
    }
    expect(models[0].log.map(({ news }) => news).join('\n')).toMatch(
      /nobody is here to give one[^]*It stays/,
    );
    for (const name of ['ana', 'bo']) {
      expect(project.read(`.popcorn-xp/fares/handoff-${name}.md`)).toMatch(/^# Handoff/);
    }
    const entries = feed.split('\n');
    expect(entries.filter((line) => line.includes('denying it'))).toHaveLength(2);
    expect(
      entries.filter((line) => line.includes('note.tmp')),
      'each hook fires once',
    ).toHaveLength(1);
    expect(entries.filter((line) => /"reviewer".*was back/.test(line))).toEqual([]);
    const everything = fs.readdirSync(project.base, { recursive: true });
    expect(everything.filter((path) => /(^|\/)by-[a-z-]+$/.test(path))).toEqual([]);
    expect(project.read('.git/config')).not.toContain('[by]');
    expect(project.git('diff', '--name-only', 'main', 'popcorn/fares')).toBe('fares-T1.txt\nfares-T2.txt');
    expect(project.git('status', '--short')).toBe('');
    const running = () =>
      processesOf(project).filter((line) => /copilot|gemini|(popcorn|fence)\.cjs/.test(line));
    await expect.poll(running).toEqual([]);
  },
);
