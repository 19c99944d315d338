import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { boardAt } from '../../src/board/board.ts';
import { timelineOf } from '../../src/board/timeline.ts';
import { readChanges } from '../../src/files/reading/files.ts';
import {
  boardFrom,
  chatLine,
  editLine,
  minutesAgo,
  NOON,
  PAIR,
  state,
  statusFrom,
} from '../support/board.ts';

const agent = (texts, name) => statusFrom({ ...PAIR, ...texts }).agents.find((each) => each.name === name);
const attention = (texts) =>
  statusFrom({ ...PAIR, ...texts }).attention.map(({ kind, subject }) => `${kind} ${subject}`);
const event = (minutes, name, payload) =>
  `${JSON.stringify({ event: name, recorded_at: minutesAgo(minutes), payload })}\n`;
const CHAT = 'tasks/T1/back-forth.md';
const EDITS = '/.popcorn-xp/context-store.log';

describe('liveness', () => {
  test.each([
    ['bench', 30, 'off'],
    ['driving', 4.9, 'active'],
    ['driving', 5, 'idle'],
    ['driving', 15, 'stale'],
    ['waiting_on_verification', 40, 'waiting'],
    ['completed', 40, 'waiting'],
  ])('%s and silent for %s minutes is %s', (phase, minutes, liveness) => {
    expect(agent({ 'agent-state/ada.json': state('driver', phase, '1', minutes) }, 'ada').liveness).toBe(
      liveness,
    );
  });

  test('waiting with something due is idle', () => {
    expect(
      agent(
        {
          'agent-state/bo.json': state('navigator', 'waiting_on_driver', '1', 9),
          [CHAT]: chatLine(2, 'ada', 'question', 'Cents?'),
        },
        'bo',
      ),
    ).toMatchObject({ liveness: 'idle', due: ['chat_unread'] });
  });

  test.each([
    ['chat', { [CHAT]: chatLine(2, 'ada', 'note', 'Hi') }],
    ['edit', { [EDITS]: editLine(2, 'popcorn-xp:ada', 'src/fare.ts') }],
    ['cursor', { 'events.jsonl': event(2, 'cursor_ack', { agent: 'ada', task: 'T1' }) }],
    [
      'checkpoint',
      {
        'LOG.md': '### Checkpoint\nZones\n',
        'events.jsonl': event(2, 'checkpoint', { agent: 'ada', summary: 'Zones' }),
      },
    ],
  ])('a %s is a sign of life', (lastSign, texts) => {
    expect(
      agent({ 'agent-state/ada.json': state('driver', 'driving', '1', 30), ...texts }, 'ada'),
    ).toMatchObject({ liveness: 'active', lastSign, lastSeen: minutesAgo(2) });
  });

  test("what the lead does in an agent's name is none, until the reference script writes for the agent again", () => {
    const byLead = state('driver', 'driving', '1', 1, { updated_by: 'lead', updated_by_at: minutesAgo(1) });
    const claim = event(1, 'task_claim', { agent: 'ada', task: 'T1', role: 'driver', by: 'lead' });
    expect(agent({ 'agent-state/ada.json': byLead, 'events.jsonl': claim }, 'ada')).toMatchObject({
      liveness: 'waiting',
      lastSeen: null,
    });
    expect(agent({ 'agent-state/ada.json': { ...byLead, updated_at: minutesAgo(0) } }, 'ada').liveness).toBe(
      'active',
    );
  });

  test('a time hours ahead keeps nobody active, and the thresholds can be set', () => {
    const silent = { 'agent-state/ada.json': state('driver', 'driving', '1', 6) };
    expect(agent({ ...silent, [CHAT]: chatLine(-120, 'ada', 'note', 'Hi') }, 'ada').liveness).toBe('idle');
    expect(agent({ ...silent, '/@thresholds': { idleMinutes: 10, staleMinutes: 20 } }, 'ada').liveness).toBe(
      'active',
    );
  });
});

describe('what is due', () => {
  const OBJECTION = { 'ADVICE.md': '### OBJECTION OBJ-1-01 — open\nWrong\n' };
  const TEAM_MODE = { '.runtime-mode': 'Team\n', [EDITS]: editLine(3, 'ada', 'src/fare.ts').repeat(2) };
  test.each([
    ['ada', { ...OBJECTION, ...TEAM_MODE, '.checkpoint-cursor': '1' }, ['checkpoint_due', 'open_advice']],
    ['ada', { ...TEAM_MODE, '.checkpoint-cursor': '2' }, []],
    [
      'ada',
      { ...OBJECTION, '.retro-requested': '', '.shutdown': '', '.compact-stop-ada.json': '{}' },
      ['retro_due', 'shutdown', 'handoff_due'],
    ],
    ['ada', { '.retro-requested': '', 'handoff-ada.md': '## Handoff\n\n### A\n\n### B\n\n' }, ['retro_due']],
    ['bo', OBJECTION, []],
    [
      'bo',
      {
        'tasks/T1/meta.json': { status: 'done' },
        'agent-state/bo.json': state('navigator', 'navigating', '2'),
      },
      ['ready_due'],
    ],
    [
      'cy',
      {
        'agent-state/cy.json': state('advisor', 'navigating', '1'),
        [CHAT]: chatLine(2, 'ada', 'note', 'Hi'),
      },
      ['review_due'],
    ],
    [
      'cy',
      { 'agent-state/cy.json': state('advisor', 'navigating', '1'), ...TEAM_MODE, '.review-cursor-cy': '2' },
      [],
    ],
  ])('from %s, case %#', (name, texts, due) => {
    expect(agent(texts, name).due).toEqual(due);
  });
});

describe('Needs you', () => {
  test('is empty when all is well', () => {
    expect(
      attention({
        [EDITS]:
          editLine(0, 'ada', 'test/fare.test.ts') + editLine(0, 'ada', '.popcorn-xp/ferry/handoff-ada.md'),
      }),
    ).toEqual([]);
  });

  test.each([
    ['no_navigator T1', { 'tasks/T1/meta.json': { status: 'in_progress', driver: 'ada' } }],
    ['rotation ada', { 'tasks/T1/meta.json': { status: 'in_progress', driver: 'ada', navigator: 'ada' } }],
    [
      'rotation ada',
      { 'LOG.md': '## Task 0 — Driver @ada, Navigator @bo\n### Task complete\nTask T0 by @ada — done\n' },
    ],
    ['outside_write_set ada', { [EDITS]: editLine(0, 'ada', 'src/fares.ts') }],
    ['outside_write_set bo', { [EDITS]: editLine(0, 'bo', 'src/fare.ts') }],
    [
      'soft_lock src/fare.ts',
      { [EDITS]: editLine(0, 'ada', 'src/fare.ts', 'SOFT LOCK — popcorn-xp:bo active') },
    ],
    ['escalation T1', { [CHAT]: chatLine(1, 'bo', 'note', 'ESCALATION: wrong tariff') }],
    ['handoff_due ada', { '.compact-stop-ada.json': '{}' }],
    ['retro_due bo', { '.retro-requested': '', '.retro-ada.md': 'Good' }],
  ])('has %s', (need, texts) => {
    expect(attention(texts)).toEqual([need]);
  });

  test('an escalation stands until the lead has decided', () => {
    const raised = chatLine(2, 'bo', 'escalation', 'Wrong tariff');
    expect(boardFrom({ ...PAIR, [CHAT]: raised }).needs[0].remedy).toEqual({ action: 'decide', task: 'T1' });
    expect(attention({ [CHAT]: raised + chatLine(1, 'lead', 'nudge', 'Pause') })).toEqual(['escalation T1']);
    expect(attention({ [CHAT]: raised + chatLine(1, 'lead', 'decision:continue', 'Go on') })).toEqual([]);
  });

  test('edits from an earlier seat are not held against an agent', () => {
    const log = '## Task 0 — Driver @bo, Navigator @ada\n### Task complete\nTask T0 by @bo — done\n';
    expect(
      attention({
        'LOG.md': log,
        [EDITS]: editLine(3, 'bo', 'src/fare.ts') + editLine(0, 'ada', 'src/fare.ts'),
      }),
    ).toEqual([]);
  });

  test('puts the most urgent first', () => {
    const texts = {
      'agent-state/ada.json': state('driver', 'driving', '1', 8),
      'tasks/T1/meta.json': { status: 'in_progress', driver: 'ada' },
      'ADVICE.md': '### OBJECTION OBJ-7-01 — open\n',
    };
    expect(attention(texts)).toEqual(['objection OBJ-7-01', 'no_navigator T1', 'idle ada']);
  });
});

test('seats win over what an agent last said', () => {
  const moved = {
    'tasks/T1/meta.json': { status: 'done' },
    'tasks/T2/meta.json': { status: 'in_progress', driver: 'bo', updated_at: minutesAgo(0) },
  };
  expect(statusFrom({ ...PAIR, ...moved }).agents).toMatchObject([
    { name: 'ada', phase: 'completed', task: null },
    { name: 'bo', role: 'driver', phase: 'claimed', task: 'T2' },
  ]);
});

test('edits are dated back from the file across midnight, and an entry with no time says so', () => {
  const lines = ['23:59:00', '00:01:00']
    .map((time) => `${time}  EDIT       lead   a (1).md   (marked dirty)\n`)
    .join('');
  const timeline = timelineOf(
    boardFrom({ [EDITS]: lines, 'LOG.md': '### Checkpoint\nOne\n### Checkpoint\nTwo\n' }).histories,
  );
  expect(timeline.map(({ at, text }) => [at && (at - NOON) / 60_000, text])).toEqual([
    [null, 'One'],
    [-721, 'a (1).md'],
    [-719, 'a (1).md'],
    [-60, 'Two'],
  ]);
});

test('edits that have left the window are let go, even while an early board is still held', async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  const burst = editLine(1, 'ada', 'src/fare.ts').repeat(500);
  const early = boardFrom({ ...PAIR, [EDITS]: burst });
  let { files } = early;
  const newestEntries = Array.from({ length: 20 }, () => {
    files = readChanges(files, [{ op: 'append', path: EDITS.slice(1), at: NOON, text: burst }]);
    const { entries } = boardAt(files, NOON).histories.find(({ source }) => source === 'edits');
    return new WeakRef(entries.at(-1));
  });
  // A WeakRef keeps its target until the turn in which it was made has ended.
  await setImmediate();
  collectGarbage();
  expect(newestEntries[10].deref()).toBeUndefined();
  expect(early.histories.find(({ source }) => source === 'edits').entries).toHaveLength(500);
});
