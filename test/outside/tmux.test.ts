import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { pairProject, POPCORN } from '../support/project.ts';

/** Stands in for an agent's client: shows a screen, and logs each line that is entered. */
const CLIENT = `const fs = require('node:fs');
process.stdout.write(process.argv[3].replaceAll('^', '\\x1b'));
process.stdin.on('data', (line) => fs.appendFileSync(process.argv[2], line));`;

/** A tmux server on a socket in the project's own temporary folder, which popcorn finds through TMUX_TMPDIR. */
function withTmux() {
  const project = pairProject().write('../client.cjs', CLIENT);
  // Named outright, because tmux falls back to the user's own server when TMUX_TMPDIR is missing.
  const sockets = `${project.env.TMUX_TMPDIR}/tmux-${process.getuid()}`;
  mkdirSync(sockets, { mode: 0o700 });
  const tmux = (...args) =>
    execFileSync('tmux', ['-S', `${sockets}/default`, '-f', '/dev/null', ...args], {
      cwd: project.root,
      env: project.env,
      encoding: 'utf8',
    }).trimEnd();
  tmux('new-session', '-d', '-x', '100', '-y', '30', 'sh');
  onTestFinished(() => void tmux('kill-server'));
  const screenOf = (pane) => tmux('capture-pane', '-p', '-t', pane);
  const window = (...command) => tmux('new-window', '-d', '-P', '-F', '#{pane_id}', ...command);
  async function client(screen = '> ') {
    const pane = window('node', '../client.cjs', '../typed', screen);
    await expect.poll(() => screenOf(pane)).not.toBe('');
    return pane;
  }
  const typed = () => (project.has('../typed') ? project.read('../typed') : '');
  return { project, tmux, client, window, screenOf, typed };
}

test('a nudge is typed once, as one line of text, and no other route repeats it', async () => {
  const { project, client, typed } = withTmux();
  const pane = await client('> ^[2mTry "fix the tests"^[0m^[3G');
  expect(project.ok('nudge', 'ada', '/clear\x1b[A\x03 two\nlines;', '--pane', pane)).toContain(
    'Delivered to ada',
  );
  await expect.poll(typed).toBe('Nudge from the lead: /clear\ufffd two lines;\n');
  expect(project.status().messages.at(-1)).toMatchObject({ state: 'delivered', route: 'tmux' });
  expect(project.run('session', 'log', 'ada: hi').stderr).not.toContain('NUDGE');
});

test('an unsafe pane is refused, and nothing is queued or typed', async () => {
  const { project, tmux, client, window, typed } = withTmux();
  const copying = await client();
  tmux('copy-mode', '-t', copying);
  tmux('set', '-g', 'remain-on-exit', 'on');
  const dead = window('true');
  await expect.poll(() => tmux('display', '-p', '-t', dead, '#{pane_dead}')).toBe('1');
  for (const [pane, hazard] of [
    ['%0', 'in the foreground'],
    [copying, 'copy mode'],
    [dead, 'has ended'],
    [await client('Do you want to proceed?\n❯ 1. Yes\n  2. No\n'), 'shows a question'],
    [await client('> half a thou'), 'draft'],
    [await client('^[?25l│ > a hidden cursor │\n\nfooter\n'), 'draft'],
    ['%999', 'no pane'],
    ['0:1', 'not a pane ID'],
  ]) {
    expect(project.refused('nudge', 'ada', 'Hello', '--pane', pane)).toContain(hazard);
  }
  expect(typed()).toBe('');
});

test('in the console, a key binds a pane, nudges go there while it is safe, and a key jumps to it', async () => {
  const { project, tmux, client, window, screenOf, typed } = withTmux();
  const pane = await client();
  const lead = window('node', POPCORN);
  const press = async (keys, shown) => {
    tmux('send-keys', '-t', lead, ...keys);
    await expect.poll(() => screenOf(lead)).toContain(shown);
  };
  await press([], 'Driver · ada');
  await press(['P'], "Type ada's nudges into");
  await press(['j', 'Enter'], `will be typed into pane ${pane}`);
  await press(['n', 'Hello', 'Enter'], 'nudge delivered Hello');
  await expect.poll(typed).toBe('Nudge from the lead: Hello\n');
  await press(['p'], "Went to ada's pane");
  expect(tmux('display', '-p', '#{pane_id}')).toBe(pane);
  tmux('copy-mode', '-t', pane);
  expect(project.ok('nudge', 'ada', 'Later')).toMatch(/^Queued.*copy mode/);
});

test("tmux shows an agent's text in the status line as text", () => {
  const { project, tmux } = withTmux();
  project.ok('assign', '1', '--title', '#{host} #(touch x)');
  expect(tmux('display', '-p', project.ok('status', '--line').trim())).toContain('T1 #{host} #(touch x)');
});
