import { stripVTControlCharacters } from 'node:util';
import { describe, expect, test } from 'vitest';
import { paneRows } from '../../../src/console/features/monitor/pane-rows.ts';
import { defaultConfig } from '../../../src/platform/config.ts';
import { clientOf, command } from '../../board/support.ts';
import { pairProject, TEAM } from '../../support/project.ts';
import { tmuxOf } from '../../support/tmux.ts';
import { consoleOnProject } from '../support.tsx';

function tabTo(ui, row) {
  for (let presses = 0; presses < 8 && !row.test(ui.screen); presses += 1) ui.type('tab');
  expect(ui.screen).toMatch(row);
}

/** Shows the file `screen` as it changes, and adds each key to the file `keys`. A key clears the screen. */
const FAKE_CLIENT = `
  const fs = require('fs');
  let shown;
  setInterval(() => {
    const text = fs.readFileSync('screen', 'utf8');
    if (text !== shown) process.stdout.write('\\x1b[2J\\x1b[H' + text.replaceAll('\\n', '\\r\\n'));
    shown = text;
  }, 20);
  process.stdin.setRawMode(true).on('data', (key) => {
    fs.appendFileSync('keys', key);
    fs.writeFileSync('screen', 'answered');
  });`;

async function paneShowing(project, screen) {
  project.write('screen', screen).write('keys', '');
  const pane = tmuxOf(project).open([process.execPath, '-e', FAKE_CLIENT]);
  await pane.shows(/\S/);
  project.ok('bind', 'ada', pane.id);
  return pane;
}

function dialogFor(text) {
  const rule = '╌'.repeat(60);
  const choices = [' Do you want to proceed?', ' ❯ 1. Yes', '   2. No', '', ' Esc to cancel'];
  return ['─'.repeat(60), ' Bash command', rule, text.replace(/^/gm, ' '), rule, ...choices].join('\n');
}

async function asking(text, shown = text) {
  const project = pairProject();
  const pane = await paneShowing(project, dialogFor(shown));
  clientOf(project, 'ada').send('PermissionRequest', command(text));
  return { project, pane };
}

describe('a permission prompt', () => {
  test.each([
    ['y', '1', 'Allowed once'],
    ['n', '\x1b', 'Denied'],
  ])('is shown whole, and %s presses one key in its pane', async (key, pressed, message) => {
    const { project } = await asking('npm run build\nnpm publish --tag next');
    const ui = consoleOnProject(project, { size: [60, 24] }).type('!');
    await ui.shows('in 2 lines', /│ npm run build\n.*│ npm publish --tag next/, 'allow once');
    await ui.type('Y', 'enter', key).shows(message);
    expect(project.read('keys')).toBe(pressed);
  });

  test('that has given way to another is not answered', async () => {
    const { project, pane } = await asking('npm test');
    const ui = await consoleOnProject(project).type('Y').shows('allow once');
    project.write('screen', dialogFor('npm publish'));
    await pane.shows('npm publish');
    await ui.type('y').shows('no longer there. No key was pressed');
    expect(project.read('keys')).toBe('');
  });

  test('that differs from what its pane asks can only be denied', async () => {
    const { project } = await asking('npm test', 'npm publish');
    const ui = await consoleOnProject(project)
      .type('Y')
      .shows('asks about something else', 'npm publish', 'n deny');
    expect(ui.screen).not.toContain('allow once');
    await ui.type('y', 'n').shows('Denied');
    expect(project.read('keys')).toBe('\x1b');
  });

  test('says that the command is to leave the sandbox', async () => {
    const project = pairProject();
    await paneShowing(project, dialogFor('git clean -fdx').replace('command', 'command (unsandboxed)'));
    clientOf(project, 'ada').send('PermissionRequest', command('git clean -fdx'));
    await consoleOnProject(project)
      .type('Y')
      .shows(/\(unsandboxed\)[^]*│ git clean -fdx/, 'allow once');
  });

  test('that its pane cannot tell from another can only be denied', async () => {
    const { project } = await asking('rm -r /tmp/a');
    clientOf(project, 'ada').send('PermissionRequest', command('rm -r / tmp/a'));
    const ui = await consoleOnProject(project).type('Y').shows('fits 2 things', 'n deny');
    expect(ui.screen).not.toContain('allow once');
  });

  test('that would write a secret keeps none of it', async () => {
    const { project } = await asking('cat > .env <<EOF\nKEY=hush\nEOF');
    project.initGit().write('.gitignore', 'local.txt\n');
    const edit = {
      tool_name: 'Write',
      tool_input: { file_path: project.path('local.txt'), content: 'hush' },
    };
    clientOf(project, 'bo').send('PermissionRequest', edit);
    const stored = Object.entries(project.snapshot()).filter(([path]) => path.includes('.popcorn-xp'));
    expect(stored.filter(([, text]) => text.includes('hush'))).toEqual([]);
    expect(stored.filter(([, text]) => text.includes('isWithheld'))).toHaveLength(2);
  });

  test('can be read under --read-only, which offers no answer', async () => {
    const { project } = await asking('npm test \x1b]0;; npm publish\x07');
    const ui = await consoleOnProject(project, { isReadOnly: true })
      .type('Y')
      .shows('The console is read-only');
    tabTo(ui, /▸◆ \S+ ada is waiting/);
    await ui.type('enter').shows('npm test \\u{1b}]0;; npm publish\\u{7}');
    ui.type('Y', 'y', 'n');
    expect(ui.screen).not.toMatch(/allow|deny|answer/);
    expect(project.read('keys')).toBe('');
  });

  test('of an agent with no pane says where to answer it', async () => {
    const project = pairProject();
    const edit = { file_path: project.path('src/fare.ts'), old_string: 'zone', new_string: 'zone ?? 0' };
    clientOf(project, 'ada').send('PermissionRequest', { tool_name: 'Edit', tool_input: edit });
    const ui = consoleOnProject(project).type('Y');
    await ui.shows('Answer in its own terminal', 'Edit src/fare.ts', '│ -zone', '│ +zone ?? 0');
    expect(ui.screen).not.toContain('deny');
  });
});

describe('the live pane', () => {
  test('follows the pane in colour, and is captured only while it is in view', async () => {
    const project = pairProject();
    await paneShowing(project, 'first \x1b[31mred');
    const tmux = tmuxOf(project);
    tmux.run('set-hook', '-g', 'after-capture-pane', 'set-option -ga @captures x');
    const captures = () => tmux.run('show-options', '-gqv', '@captures').length;
    Object.assign(project.env, { TERM: 'xterm', NO_COLOR: '' });
    const ui = await consoleOnProject(project).shows('Driver');
    expect(captures()).toBe(0);
    await ui.type('F').shows("ada's pane %1", 'first red');
    expect(ui.frame).toContain('\x1b[31mred');
    project.write('screen', 'second');
    await ui.shows('second');

    ui.type('escape');
    const atClose = captures();
    await new Promise((resolve) => setTimeout(resolve, 1500));
    // One may have been under way.
    expect(captures()).toBeLessThanOrEqual(atClose + 1);
    expect(project.read('keys')).toBe('');
  });

  test('says so when there is none', async () => {
    await consoleOnProject(pairProject()).type('F').shows('popcorn does not know the pane of ada');
  });

  test('keeps styles from row to row, as far as the terminal has them, and nothing else', () => {
    const captured = ['\x1b[1;38;2;255;0;0ma\x1b]8;;http://x\x1b\\\x1b[53;5m', 'b\x1b[0m\x1b[2J\x07', '', ''];
    expect(paneRows(captured, 80, 'none')).toEqual(['\x1b[1ma\x1b[22m', '\x1b[1mb\x1b[22m\ufffd']);
    expect(paneRows(captured, 80, 'true')[1]).toContain('\x1b[38;2;255;0;0mb');
    expect(paneRows(captured, 80, 256)[1]).toContain('\x1b[38;5;196mb');
    expect(paneRows(captured, 80, 16)[1]).toContain('\x1b[91mb');
  });

  test('fits the rules and gaps of a wider pane', () => {
    const rows = paneRows(['─'.repeat(50), '', '', `left${' '.repeat(41)}right`], 12, 16);
    expect(rows.map(stripVTControlCharacters)).toEqual(['─'.repeat(12), '', 'left   right']);
  });
});

function usage(id, input) {
  return {
    type: 'assistant',
    message: { id, model: 'haiku', usage: { input_tokens: input, output_tokens: 0 } },
  };
}

test("an agent's detail has the evidence with its age, and its last words whole", async () => {
  const project = pairProject();
  const ada = clientOf(project, 'ada');
  ada.log(usage('a', 65_100));
  const words = Array.from({ length: 8 }, (_, index) => `- finding ${index + 1}`).join('\n');
  ada.stop({ last_assistant_message: words, context_window: { context_window_size: 100_000 } });
  const ui = consoleOnProject(project, { size: [80, 50] });
  tabTo(ui, /▸. ada/);
  await ui
    .type('enter')
    .shows(
      /state +waiting: at its prompt · for \d+s/,
      /evidence +its hook's Stop event, (just now|\d+s ago)/,
      /client +claude · haiku/,
      /context +65% used/,
      /tokens +65.1k: T1 65.1k/,
      /finding 1[^]*finding 8/,
    );
});

test('tokens are shown by agent and by task, and a ? where they are unknown', async () => {
  const project = pairProject();
  for (const [name, tokens] of Object.entries({ ada: 1_200_000, bo: 40_000 })) {
    const client = clientOf(project, name);
    client.log(usage('a', tokens));
    client.send('PostToolUse', command('ls'));
  }
  await consoleOnProject(project)
    .type('i')
    .shows('1.24M in all', /ada +1.2M/, /cy +\? +context +\?/, /T1 +1.24M +Price a trip · ada 1.2M · bo 40k/);
});

describe('handing a seat over', () => {
  const seats = (project) => {
    const [{ driver, navigator, advisor }] = project.status().tasks;
    return [driver, navigator, advisor];
  };

  test('keeps the pair whole where it can, passes the write set on, and settles the failure', async () => {
    const project = pairProject();
    clientOf(project, 'ada').send('StopFailure', { error: 'rate_limit' });
    const ui = await consoleOnProject(project).type('H').shows("ada's seat as driver of T1", '‹ cy ›');
    await ui.type('enter').shows(/^ T1 Price a trip: driver cy, navigator bo/m);
    expect(seats(project)).toEqual(['cy', 'bo', null]);
    expect(project.json(`${TEAM}/agent-state/cy.json`).write_set).toEqual(['src/fare.ts']);
    expect(project.status().attention).toEqual([]);
  });

  test('to the navigator says that its own seat is left empty', async () => {
    const project = pairProject();
    const ui = await consoleOnProject(project).type('H', 'right').shows("The navigator's seat is left empty");
    await ui.type('enter').shows(/^ T1 Price a trip: driver bo, advisor cy/m);
    expect(seats(project)).toEqual(['bo', null, 'cy']);
  });
});

test('one key says what has happened since the last, and what waits', async () => {
  const project = pairProject();
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
  project.session('resolve', 'OBJ-1-01', 'REJECTED', 'By design');
  project.session('task-complete', 'T1', 'ada', 'Fares are priced');
  const ada = clientOf(project, 'ada', 'codex');
  ada.send('PermissionRequest', command('npm publish'));
  ada.send('Interrupt');
  clientOf(project, 'bo').send('StopFailure', { error: 'rate_limit' });

  // The console has only just been opened, and a first key is no sign of having seen anything.
  await consoleOnProject(project)
    .type('tab', 'B')
    .shows(
      /Waits for you now[^]*bo's turn failed/,
      /Tasks finished · 1 .*\n.*T1.*Price a trip/,
      /OBJ-1-01 by bo +Zone 0 is free.*\n.*REJECTED.* By design/,
      /ada waited \d+s for you: npm publish/,
    );
});

test('the console runs notifications.command for a new need, and shows it when that fails', async () => {
  const project = pairProject();
  const config = defaultConfig();
  config.notifications = { command: 'cat >> told; echo no network >&2; exit 7', afterSeconds: 0 };
  const ui = consoleOnProject(project, { config });
  clientOf(project, 'ada').send('SessionEnd');
  // Every action reads the files again.
  await ui.type('n', 'enter').shows('exited');
  await expect.poll(() => ui.type('tab').screen).toContain('exited with 7');
  expect(project.json('../home/told')).toMatchObject({ kind: 'exited', subject: 'ada' });
});
