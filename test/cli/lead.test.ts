import { describe, expect, test } from 'vitest';
import { GROUPS } from '../../src/cli/catalog.ts';
import { buildProgram } from '../../src/cli/main.ts';
import { widthOf } from '../../src/console/terminal/width.ts';
import { pairProject, Project, TEAM, teamProject } from '../support/project.ts';

const seats = (project) =>
  project
    .status()
    .tasks.map(({ id, status, driver, navigator, advisor }) =>
      [id, status, driver, navigator, advisor].join(' ').trim(),
    );
const nudges = (project) => project.status().messages.filter(({ category }) => category === 'NUDGE');

describe('assign', () => {
  test('queues a task that cannot start, then suggests it with the pair rotated', () => {
    const project = pairProject();
    expect(
      project.ok('assign', '--title', 'Transfers', '--after', '1', '--files', 'src/transfer.ts'),
    ).toContain('nobody seated yet');
    expect(project.refused('assign', '2', '--driver', 'bo')).toContain('T2 waits for T1');
    expect(project.refused('assign', '1', '--after', '2')).toContain('wait for itself');
    project.session('task-complete', '1', 'ada', 'done');
    project.ok('assign');
    expect(seats(project)).toEqual(['T1 done ada bo cy', 'T2 in_progress bo ada cy']);
    expect(project.read(`${TEAM}/tasks/T2/back-forth.md`)).toMatch(
      /from=lead \| kind=assign\nT2 Transfers: driver @bo/,
    );
    expect(project.run('session', 'cursor-get', 'bo', '2').stderr).toContain('Write set: src/transfer.ts');
    expect(project.json(`${TEAM}/agent-state/bo.json`)).toMatchObject({
      role: 'driver',
      write_set: ['src/transfer.ts'],
      updated_by: 'lead',
    });
  });

  test('is all or nothing, and logs an override of the rotation', () => {
    const project = pairProject();
    expect(project.refused('assign', '--title', 'Second', '--driver', 'cy')).toContain(
      'only one agent drives at a time',
    );
    project.session('task-complete', '1', 'ada', 'done');
    expect(project.refused('assign', '--title', 'Bug', '--driver', 'bo', '--navigator', 'bo')).toContain(
      'cannot both drive and navigate',
    );
    expect(project.refused('assign', '--title', 'Bug', '--driver', 'ada')).toContain('ada drove T1');
    project.ok('assign', '--title', 'Bug', '--driver', 'ada', '--override-rotation');
    expect(project.ok('feed', '--once')).toContain('overriding rotation');
    expect(project.status().attention.map(({ kind }) => kind)).not.toContain('rotation');
  });

  test('takes a held seat only when asked to', () => {
    const project = pairProject();
    expect(project.refused('assign', '1', '--driver', 'bo', '--navigator', 'ada')).toContain('--reseat');
    project.ok('assign', '1', '--driver', 'bo', '--navigator', 'ada', '--reseat');
    expect(seats(project)).toEqual(['T1 in_progress bo ada cy']);
    expect(project.ok('doctor')).not.toContain('problem');
  });
});

test('--help fits a small terminal, opens with run, and names every command', () => {
  const project = pairProject();
  const lines = project.ok('--help').trimEnd().split('\n');
  expect(lines.length).toBeLessThan(24);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
  expect(lines[3]).toMatch(/^ +run PLAN/);
  expect(lines.join(' ').split(/[ ,]+/)).toEqual(
    expect.arrayContaining(Object.values(GROUPS).flatMap(Object.keys)),
  );
  expect(project.ok('help', 'all')).toMatch(/--read-only +offer no action[^]*Other protocols:\n +comms/);
});

describe('nudge', () => {
  test("is queued, delivered once by the agent's next command, and answered by its reply", () => {
    const project = pairProject();
    project.session('chat', '1', 'ada', 'note', 'Said before the nudge');
    project.ok('nudge', 'ada', 'Zones first');
    expect(project.read(`${TEAM}/tasks/T1/back-forth.md`)).toContain('from=lead | kind=nudge\nZones first');
    expect(project.run('session', 'review', 'cy').stderr).not.toContain('Zones first');
    expect(nudges(project)).toMatchObject([
      { from: 'lead', to: 'ada', text: 'Zones first', state: 'queued' },
    ]);
    expect(project.run('session', 'log', 'ada: one').stderr).toContain('> Zones first');
    expect(project.run('session', 'log', 'ada: two').stderr).toBe('');
    expect(nudges(project)).toMatchObject([{ state: 'delivered', route: 'session' }]);
    project.session('chat', '1', 'ada', 'answer', 'On it');
    expect(nudges(project)).toMatchObject([{ state: 'answered' }]);
  });

  test('needs a known agent, and stays with its team', () => {
    const project = teamProject();
    expect(project.refused('nudge', 'dee', 'Hello')).toContain('There are ada, bo and cy');
    project.ok('nudge', 'ada', 'For the ferry');
    project.ok('init', 'tram');
    expect(project.run('session', 'state', 'ada', 'driver', 'bench', '-').stderr).toBe('');
  });
});

test('retros are requested through the inboxes, and shown as they come', () => {
  const project = pairProject();
  expect(project.ok('retro', 'request')).toContain('ada, bo and cy');
  expect(project.run('session', 'cursor-get', 'bo', '1').stderr).toContain('Hand in your retro');
  project.session('retro', 'bo', '# More pairing');
  expect(project.ok('retro', 'show')).toMatch(/## ada\n\(not handed in\)\n\n## bo\n# More pairing/);
});

test('a brief gives the seat, the transport and the present state', () => {
  const project = pairProject();
  project.session('log', 'ada: zones load');
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
  project.write(`${TEAM}/handoff-ada.md`, '## Handoff\n\n### Key Context\nTariffs are cached\n\n');
  const brief = project.ok('brief', 'ada');
  for (const part of [
    'you are the driver',
    'src/fare.ts',
    'OBJ-1-01 from bo, which blocks completion',
    'zones load',
    'Tariffs are cached',
    'pair --as ada',
  ]) {
    expect(brief).toContain(part);
  }
  expect(project.ok('brief', 'bo')).toContain('you are the navigator');
  expect(project.ok('brief', 'lead')).toContain('popcorn assign');
  expect(new Project().ok('brief', 'dee')).toMatch(/agent join[^]*Excuse[^]*Red flags[^]*comms grill/);
});

describe('status', () => {
  test('keeps its tables straight around wide text, and lets no control through', () => {
    const project = pairProject();
    project.session('advice', 'OBJECTION', 'OBJ-1-01', '渡し船', 'é 🚢 \x1b]0;owned\x07\x1b[2J wide');
    const output = project.ok('status');
    const table = output.slice(output.indexOf('Open advice')).split('\n').slice(1, 6);
    expect(table[3]).toContain('渡し船');
    expect(new Set(table.map(widthOf)).size).toBe(1);
    expect(
      output +
        project.ok('feed', '--once') +
        project.ok('status', '--json') +
        project.session('advice-status'),
    ).not.toMatch(/[\x07\x1b]/);
  });

  test('--line escapes what tmux would act on', () => {
    const project = teamProject();
    project.ok('assign', '--title', '#(touch x) #[fg=red]');
    expect(project.ok('status', '--line')).toContain('T1 ##(touch x) ##[fg=red]');
  });

  test('works in a project with nothing, and writes nothing', () => {
    const project = new Project();
    expect(project.status()).toMatchObject({ schema: 1, team: null, agents: [], closeCheck: { ok: true } });
    expect(project.ok('status')).toContain('popcorn up');
    expect(project.snapshot()).toEqual({});
  });
});

describe('the command line', () => {
  test('every command has help with an example', async () => {
    const helpOf = (command) => {
      let text = '';
      command.configureOutput({ writeOut: (part) => (text += part) }).outputHelp();
      return text;
    };
    const { commands } = await buildProgram(() => true);
    expect(commands.map((command) => command.name())).toEqual(Object.values(GROUPS).flatMap(Object.keys));
    for (const command of commands.flatMap((each) => [
      each,
      ...(['session', 'pair'].includes(each.name()) ? [] : each.commands),
    ])) {
      expect(helpOf(command), command.name()).toMatch(/Examples?:\n +\S/);
    }
  });

  test('exits 1 for a missing argument and 2 for an unknown word, and takes --dir on either side', () => {
    const project = teamProject();
    expect(
      [['nudge', 'ada'], ['session'], ['nope'], ['status', '--nope'], ['status', '--dir', 'nowhere']].map(
        (args) => project.run(...args).exit,
      ),
    ).toEqual([1, 1, 2, 2, 2]);
    for (const args of [
      ['--dir', project.root, 'status', '--line'],
      ['status', '--line', '--dir', project.root],
    ]) {
      expect(project.ok(...args, { cwd: project.base })).toContain('ferry');
    }
  });

  test.each([
    [{ thresholds: { idleMinutes: 'five' } }, 'thresholds.idleMinutes must be a number'],
    [{ notifications: { method: 'smoke' } }, 'notifications.method must be "bell" or'],
    [{ them: 'dark' }, 'them is not a known field'],
    ['{\n  "theme": dark\n}', 'is not valid JSON'],
  ])('a config of %j is refused by its field', (config, cause) => {
    const project = teamProject();
    project.configure(config);
    expect(project.refused('status')).toContain(cause);
  });
});
