import { describe, expect, test } from 'vitest';
import { editLine } from '../support/board.ts';
import { bash, hook, subagent } from '../support/hook-events.ts';
import { findProgram, pairProject, POPCORN, TEAM } from '../support/project.ts';
import { Terminal } from '../support/terminal.ts';

// What users of similar consoles report, each checked on the visible screen.

const open = (project, args, options) => new Terminal(project, args, options).shows(/Driver . ada/);
const shell = (project) =>
  new Terminal(project, [], { program: [findProgram('bash'), '--norc'], env: { PS1: 'ready> ' } }).shows(
    'ready>',
  );

/** Whether every line of every box ends in the last column. */
function hasStraightBorders({ emulator: { buffer, cols, rows } }) {
  const cellAt = (x, y) => buffer.active.getLine(y).getCell(x).getChars();
  return Array.from({ length: rows }, (_, y) => y).every(
    (y) => !/[│╭╰]/.test(cellAt(0, y)) || /[│╮╯]/.test(cellAt(cols - 1, y)),
  );
}

test('a new line redraws only what changed, and the scrollback is left alone', async () => {
  const project = pairProject();
  const terminal = await shell(project);
  await terminal.type(`echo before; CI=true node ${POPCORN}`, 'enter').shows('Driver · ada', '? help');
  const drawn = terminal.raw.length;
  project.session('log', 'ada: one more line');
  await terminal.shows('one more line');
  expect(terminal.raw.slice(drawn)).not.toMatch(/\x1b\[[23]J|Advice/);
  await terminal.type('q').shows(/^before\nready>/m);
  expect(terminal.raw).not.toContain('\x1b[3J');
});

test('resizing leaves no debris', async () => {
  const project = pairProject();
  const terminal = await open(project);
  for (const size of [
    [60, 20],
    [150, 45],
    [41, 13],
    [80, 24],
  ]) {
    terminal.resize(...size);
  }
  const fresh = await open(project, [], { size: [80, 24] });
  await expect.poll(() => terminal.screen === fresh.screen).toBe(true);
});

test("wide text keeps the borders straight, and agents' text never acts on the terminal", async () => {
  const project = pairProject();
  const terminal = await open(project);
  for (const text of [
    '渡し船'.repeat(30),
    '👨‍👩‍👧 ❤️ 🇯🇵 🚢 '.repeat(9),
    'e\u0301\u0301'.repeat(90),
    '\x1b]0;owned\x07\x1b[2J\x1b[31mred\b\b\u202eend',
  ]) {
    project.session('log', `ada: ${text}`);
  }
  await terminal.shows(/red\W+end/);
  expect(hasStraightBorders(terminal)).toBe(true);
  expect([terminal.title, terminal.raw.includes('owned')]).toEqual([
    expect.stringContaining('popcorn ferry'),
    false,
  ]);
});

describe('the terminal is given back', () => {
  test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('on %s', async (signal) => {
    const terminal = await open(pairProject(), ['--mouse']);
    terminal.pty.kill(signal);
    await terminal.exited;
    expect(terminal.isRestored).toBe(true);
  });

  test('on a crash, with the error left on the screen', async () => {
    const project = pairProject().write(
      '../crash.cjs',
      "process.on('SIGUSR2', () => { throw new Error('a crash'); });",
    );
    const terminal = await open(project, [], {
      env: { NODE_OPTIONS: `--require ${project.path('../crash.cjs')}` },
    });
    terminal.pty.kill('SIGUSR2');
    expect([await terminal.exited, terminal.isRestored, terminal.screen]).toEqual([
      1,
      true,
      expect.stringContaining('popcorn: a crash'),
    ]);
  });

  test('on Ctrl-Z, until fg', async () => {
    const terminal = await shell(pairProject());
    await terminal.type(`node ${POPCORN}`, 'enter').shows('Driver · ada');
    await terminal.type('\x1a').shows('Stopped');
    expect(terminal.emulator.buffer.active.type).toBe('normal');
    await terminal.type('echo $((6 * 7))', 'enter').shows(/echo .*\n42/);
    await terminal.type('fg', 'enter').shows('Driver · ada');
    await terminal.type('2').shows('Tasks · 1');
  });
});

test.each([
  ['in a form', 'nhalf a thought', '\x03'],
  ['in the kitty protocol', 'n', '\x1b[99;5u'],
  ['right behind an Esc', 'n', '\x1b\x03'],
  ["in xterm's modifyOtherKeys", '?', '\x1b[27;5;99~'],
  ['in a paste that never ends', 'n\x1b[200~some words', '\x03'],
  ["in such a paste, read together with the terminal's answer", 'n\x1b[200~some words', '\x1b[0n\x03\x1b[0n'],
  ['in such a paste, read together with its last words', 'n\x1b[200~some', ' words\x03'],
])('Ctrl-C quits %s, though the config gives it to something else', async (_, before, key) => {
  const project = pairProject();
  project.configure({ keys: { quit: 'q', assign: 'ctrl+c' } });
  const terminal = await (await open(project)).type(before).shows('Esc ');
  expect([await terminal.type(key).exited, terminal.isRestored]).toEqual([0, true]);
});

test('a Ctrl-C among pasted text is no key', async () => {
  const terminal = await open(pairProject());
  await terminal.type('n\x1b[200~before\x03 after\x1b[201~').shows('before after');
  await terminal.type(' and more').shows('before after and more');
});

test('a hang-up ends the process, even one that gets no signal', async () => {
  const project = pairProject();
  const terminal = await shell(project);
  await terminal
    .type(`trap '' HUP; sh -c 'trap "" HUP; node ${POPCORN}; echo $? > ended'`, 'enter')
    .shows('Driver · ada');
  terminal.pty.destroy();
  await expect.poll(() => project.has('ended')).toBe(true);
});

test('a stalled link skips frames, and the newest is drawn when it clears', async () => {
  const project = pairProject();
  const terminal = await open(project, ['--record', '../seen.jsonl']);
  await terminal.type('3').shows('Timeline');
  terminal.pty.pause();
  const drawn = terminal.raw.length;
  for (let round = 0; round < 40; round += 1) {
    project.append(
      '.popcorn-xp/context-store.log',
      Array.from({ length: 40 }, (_, line) =>
        editLine(0, 'ada', `test/${`${round}.${line}/`.repeat(14)}`),
      ).join(''),
    );
    await expect.poll(() => project.read('../seen.jsonl')).toContain(`/${round}.39/`);
  }
  terminal.pty.resume();
  await terminal.shows('/39.39/', 'edit log 1600 lines');
  expect(terminal.raw.length - drawn).toBeLessThan(20_000);
});

test('a silent agent goes idle by itself, and one at work shows its command', async () => {
  const project = pairProject();
  project.configure({ thresholds: { idleMinutes: 0.05 } });
  const terminal = await open(project);
  hook(project, { ...bash('npm test'), ...subagent('ada') });
  await terminal.shows(/○ ada +idle/);
  hook(project, { ...bash('npm test', 'PreToolUse'), ...subagent('ada') });
  await terminal.shows(/● ada +active +\w+ +npm test/);
});

describe('colour', () => {
  const codesIn = ({ raw }) => [...raw.matchAll(/\x1b\[([\d;]*)m/g)].map(([, codes]) => codes).join(' ');

  test.each([
    [['--theme', 'dark'], { NO_COLOR: '1' }, /\b7\b/, /\b(3\d|4\d|9\d)\b/],
    [['--theme', 'light'], { TERM: 'xterm' }, /\b3[1-6]\b/, /38;/],
    [['--theme', 'dark'], {}, /38;5;/, /38;2;/],
    [['--theme', 'dark'], { COLORTERM: 'truecolor' }, /38;2;/, /38;5;/],
    // Black, white and yellow vanish on one background or the other.
    [[], {}, /\b36\b/, /\b(30|33|37|9\d|38|4\d)\b/],
  ])('%j with %j', async (args, env, present, absent) => {
    const project = pairProject();
    project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Wrong');
    const terminal = await (await open(project, args, { env })).shows('? help');
    expect(codesIn(terminal)).toMatch(present);
    expect(codesIn(terminal)).not.toMatch(absent);
  });

  test("a user's own theme is used, and a bad one is refused by its field", async () => {
    const project = pairProject()
      .write('../home/.config/popcorn/themes/mine.json', { tones: { border: { color: '#010203' } } })
      .write('bad.json', { tones: { danger: { color: 'reddish' } } });
    expect(codesIn(await open(project, ['--theme', 'mine'], { env: { COLORTERM: 'truecolor' } }))).toContain(
      '38;2;1;2;3',
    );
    expect(project.refused('--theme', 'bad.json')).toContain('tones.danger.color must be #rrggbb');
    expect(project.refused('--theme', 'plaid')).toMatch(/mine, dark, default, high-contrast, light, mono/);
  });

  test('ASCII mode sends nothing else', async () => {
    const project = pairProject();
    project.session('log', 'ada: crème 渡');
    expect((await (await open(project, ['--ascii'])).shows('creme ??', '? help')).raw).toMatch(
      /^[\x00-\x7f]*$/,
    );
  });
});

describe('notifications', () => {
  test('ring once for each new need, and count in the title', async () => {
    const project = pairProject();
    for (const agent of ['ada', 'bo', 'cy']) project.session('cursor-get', agent, '1');
    const terminal = await open(project);
    project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Wrong');
    await expect.poll(() => terminal.title).toBe('(1) popcorn ferry');
    project.session('log', 'ada: still open');
    await terminal.shows('still open');
    expect(terminal.bells).toBe(1);
  });

  test('are wrapped so that tmux passes them on', async () => {
    const project = pairProject();
    project.configure({ notifications: { method: 'osc9' } });
    project.session('cursor-get', 'ada', '1');
    const terminal = await open(project, [], { env: { TMUX: 'inside' } });
    project.append(`${TEAM}/ADVICE.md`, '### OBJECTION OBJ-1-01 — open\nWrong\x07\n');
    await expect.poll(() => terminal.raw).toContain('\x1bPtmux;\x1b\x1b]9;popcorn: OBJ-1-01 blocks T1');
  });
});

test('the mouse is left to the terminal unless asked for', async () => {
  const project = pairProject();
  expect((await open(project)).emulator.modes.mouseTrackingMode).toBe('none');
  const terminal = await (await open(project, ['--mouse'])).shows(/ cy +waiting/);
  const rowOf = (text) => terminal.lines.findIndex((line) => line.includes(text)) + 1;
  await terminal.type(`\x1b[<0;10;${rowOf('◐ bo ')}M`).shows('▸◐ bo');
  await terminal.type(`\x1b[<65;10;${rowOf('▸◐ bo')}M`).shows('▸◐ cy');
});

test('keys can be changed, and a clash is refused', async () => {
  const project = pairProject();
  project.configure({ keys: { nudge: 'a', assign: 'a' } });
  expect(await (await new Terminal(project).shows(/keys.\w+ takes a key of/)).exited).toBe(2);
  project.configure({ keys: { nudge: ['ctrl+n', 'a'] } });
  await (await (await open(project)).shows('^N nudge')).type('a').shows('Enter sends');
});

test('polling takes over when file watches run out', async () => {
  const noWatches =
    "const fs = require('node:fs'); fs.watch = () => { throw Object.assign(new Error('limit'), { code: 'ENOSPC' }); }; require('node:module').syncBuiltinESMExports();";
  const project = pairProject().write('../no-watches.cjs', noWatches);
  const terminal = await (
    await open(project, [], { env: { NODE_OPTIONS: `--require ${project.path('../no-watches.cjs')}` } })
  ).shows('polling');
  project.session('log', 'ada: seen anyway');
  await terminal.shows('seen anyway');
});

test('DEV=true, which would make Ink load its developer tools, changes nothing', async () => {
  const lead = await new Terminal(pairProject(), [], { env: { DEV: 'true' } }).shows('Driver · ada');
  expect(await lead.type('q').exited).toBe(0);
});
