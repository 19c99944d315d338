import { describe, expect, test } from 'vitest';
import { widthOf } from '../../src/console/terminal/width.ts';
import { chatLine, editLine, minutesAgo, PAIR, state } from '../support/board.ts';
import { consoleOnFiles } from './support.tsx';

const reservation = (minutes, agent, scope) =>
  `${JSON.stringify({ version: 1, type: 'reserve', at: minutesAgo(minutes), agent, scope, expires_at: minutesAgo(-60), task: null, overlaps: [] })}\n`;

const SESSION = {
  ...PAIR,
  'tasks/T1/meta.json': { ...PAIR['tasks/T1/meta.json'], advisor: 'cy', done_when: 'Every zone has a fare' },
  'tasks/T2/meta.json': { status: 'open', title: 'Transfers', after: ['T1'] },
  'agent-state/cy.json': state('advisor', 'navigating', '1', 8),
  'tasks/T1/back-forth.md': chatLine(3, 'bo', 'question', 'Is 渡し船 🚢 a stop in e\u0301te\u0301?'),
  'ADVICE.md':
    '### SMELL SML-1-01 — open (by cy)\nLong function\n### OBJECTION OBJ-1-01 — open (by bo)\nZone 0 is free\nFile: src/fare.ts:4\n### FYI FYI-1-01 — open\nCRLF\n### FYI-1-01 — NOTED\nThanks\n',
  'snapshot-ada.md': '## Rotation Snapshot\n### Task\n1\n### Files Touched\n### Next Risk\nMidnight\n',
  '/.popcorn-xp/context-store.log': editLine(0, 'ada', 'src/fare.ts'),
  '/.popcorn-xp/.console/agents.jsonl':
    reservation(30, 'amber', 'lib/zones') +
    reservation(2, 'cobalt', 'lib/zones/a.ts') +
    reservation(2, 'cobalt', 'lib/time'),
  '/.agents/comms/DEE.md':
    '## [2026-03-09 10:00] GRILL: the cache\n\n1. What ran?\n2. What is half done?\n\n## [2026-03-09 10:01] QUESTION: which port?\n',
  '/.agents/comms/EVE.md': '## [2026-03-09 10:05] EVIDENCE: it ran\nRe: the cache\n\n1. npm test\n',
};

/** The screen after some keys, drawn by Ink. */
function screen(keys = '', size = [120, 40], texts = SESSION) {
  return consoleOnFiles(texts, { size }).type(...[...keys].map((key) => (key === '\x1b' ? 'escape' : key)))
    .screen;
}

describe('Pair', () => {
  test('shows each seat with its state and its own activity', () => {
    expect(screen()).toMatch(
      /Driver · ada .*● active now .*Navigator · bo[^]*next {2}Add the zones.*READY risk check: Zone 0 is falsy[^]*files src\/fare.ts {2}test/,
    );
    expect(screen()).toMatch(/edit +src\/fare.ts[^]*Advisor · cy .*○ idle 8m/);
  });

  test.each([
    ['risk_check', /READY risk check: no notes/],
    ['', /READY no notes/],
  ])('says that a READY of kind %j has no notes, where only the state tells of it', (kind, shown) => {
    const declared = { navigator_ready: true, navigator_artifact_kind: kind };
    const texts = {
      ...SESSION,
      'agent-state/bo.json': state('navigator', 'waiting_on_driver', '1', 0, declared),
    };
    delete texts['navigator-ready-bo-T1.md'];
    expect(screen('', undefined, texts)).toMatch(shown);
  });

  test('shows several edits to one file in a row once, and leaves the rest to the Timeline', () => {
    const edits = ['zones', 'fare', 'fare', 'fare'].map((name) => editLine(0, 'ada', `src/${name}.ts`));
    const busy = { ...SESSION, '/.popcorn-xp/context-store.log': edits.join('') };
    const edited = (keys) => screen(keys, undefined, busy).match(/(?<=edit +src\/)\w+/g);
    expect(edited('')).toEqual(['zones', 'fare']);
    expect(edited('3')).toEqual(['zones', 'fare', 'fare', 'fare']);
  });

  test('swaps the panes on rotation', () => {
    const rotated = {
      ...SESSION,
      'tasks/T1/meta.json': { status: 'done' },
      'tasks/T2/meta.json': { status: 'in_progress', driver: 'bo', navigator: 'ada' },
    };
    expect(screen('', undefined, rotated)).toMatch(/Driver · bo .*Navigator · ada/);
  });

  test('queues blocking advice first, and gives the full text and the resolution on Enter', () => {
    expect(screen()).toMatch(/▸■ OBJ-1-01 BLOCKS T1 +\? +bo[^]*SML-1-01[^]*✓ FYI-1-01 noted/);
    expect(screen('\r')).toMatch(
      /OBJECTION OBJ-1-01[^]*at an unknown time[^]*Blocks the completion of T1[^]*File: src\/fare.ts:4/,
    );
    expect(screen('G\r')).toMatch(/NOTED[^]*Thanks/);
  });

  test('gives each agent its evidence, and each need its remedy', () => {
    expect(screen()).toMatch(/○ cy +idle +8m +1 message/);
    expect(screen()).toMatch(/OBJ-1-01 waits for ada's answer.*n nudge ada[^]*8m +cy is idle.*n nudge cy/);
  });

  test('nudges the driver by default, and the selected agent otherwise', () => {
    expect(screen('n')).toMatch(/to +ada[^]*Enter sends: OBJ-1-01 blocks T1/);
    expect(screen('\tjjn')).toMatch(/to +cy[^]*Enter sends: Review the 1 message/);
  });
});

test('Tasks shows dependencies, and the chat, READY and snapshot of the selected one', () => {
  expect(screen('2')).toMatch(/● T1 under way Price a trip[^]*○ T2 after T1 +Transfers/);
  expect(screen('2')).toMatch(
    /done when +Every zone[^]*rotation +T1 ada[^]*bo question[^]*READY · bo[^]*Snapshot · ada[^]*Midnight/,
  );
  expect(screen('2j')).toMatch(/title +Transfers/);
});

test('the Timeline is searched as one types, filtered by agent, and cleared by Esc', () => {
  expect(screen('3')).toMatch(/objection[^]*question[^]*edit/);
  expect(screen('/zone FREE')).toMatch(/1 of \d+[^]*OBJ-1-01 Zone 0/);
  expect(screen('fcc\r')).not.toContain('Is 渡し船');
  expect(screen('fb\r')).toMatch(/Timeline bo[^]*Is 渡し船/);
  expect(screen('/nothing\r\x1b')).toContain('Is 渡し船');
});

test('Holds is a tree, with stale and invading agents marked', () => {
  expect(screen('5')).toMatch(
    /lib\/ +│\n│ ├ time +cobalt.*\n│ ╰ zones +amber.*STALE · overlaps cobalt.*\n│ {3}╰ a\.ts +cobalt.*INVADING/,
  );
});

test('Mail shows threads, open items and risks', () => {
  expect(screen('6')).toMatch(
    /Threads · 1 open[^]*GRILL +the cache[^]*╰ EVIDENCE it ran[^]*○ 10:01 DEE QUESTION[^]*RISK: question 2/,
  );
});

test('a narrow Tasks view lists the tasks below the goal', () => {
  const texts = {
    ...SESSION,
    'GOAL.md': '# Price every ferry trip, with transfers and fares for children\n',
  };
  expect(screen('2', [50, 30], texts)).toMatch(/Goal Price[^]*T1 under way[^]*T2 after T1/);
});

test('the assign form explains a refusal before it is tried', () => {
  expect(screen('2ja')).toContain('✗ T2 waits for T1');
});

test('help and the palette come from the table of commands', () => {
  expect(screen('?', [80, 24])).toMatch(
    /x +Resolve the selected advice[^]*driver +Writes[^]*nudge +Your word/,
  );
  expect(screen('?', [80, 24], PAIR)).not.toMatch(/\d more|mailbox|hold|loop/i);
  expect(screen('??', [80, 120], PAIR)).not.toMatch(/mailbox|selected hold|loop/i);
  expect(screen('??', [80, 120])).toMatch(/x +Resolve the selected advice[^]*Tab → l +Focus the next pane/);
  expect(screen(':raise adv\r')).toMatch(/Raise advice[^]*STR-1-01, which blocks nothing/);
});

test('a pane without a box keeps its lines when the focus comes and goes', () => {
  expect(screen('\t\t\t\t\t\t?\x1b', [50, 30])).toBe(screen('', [50, 30]));
});

test.each([
  [200, 50],
  [80, 24],
  [40, 30],
  [120, 12],
  [40, 12],
])('at %ix%i every view and dialog fills the screen exactly, and says what blocks', (...size) => {
  const lead = consoleOnFiles(SESSION, { size });
  for (const keys of [...'1234567z', '\t\t\tz', ...'anxrc?\r']) {
    const { lines, screen: shown } = lead.type(...keys);
    expect(lines, shown).toHaveLength(size[1]);
    expect(Math.max(...lines.map(widthOf)), shown).toBeLessThanOrEqual(size[0]);
    expect(lines.filter((line) => /[│╮╯]$/.test(line) && widthOf(line) !== size[0])).toEqual([]);
    // A dialog may cover the objection itself.
    expect(shown).toMatch(/[\dz]$/.test(keys) ? /■ 1 blocking[^]*■.* OBJ-1-01/ : /■ 1 blocking/);
    lead.type('escape');
  }
});
