import { expect, test } from 'vitest';
import { timelineOf } from '../../src/board/timeline.ts';
import { courseIn } from '../../src/protocols/presence/periods.ts';
import { entry } from '../../src/protocols/report.ts';
import { boardFrom, chatLine, minutesAgo, NOON, PAIR, state } from '../support/board.ts';

const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const event = (minutes, name, payload) => ({ event: name, recorded_at: minutesAgo(minutes), payload });
const claim = (agent, role) => event(30, 'task_claim', { agent, role, task: 'T1' });
const turn = (minutes, agent, now, reason) => ({
  version: 1,
  at: minutesAgo(minutes),
  agent,
  state: now,
  reason,
});
const CHAT = 'tasks/T1/back-forth.md';

function episodes(texts) {
  return timelineOf(boardFrom({ ...PAIR, ...texts }).histories)
    .filter(({ kind }) => ['stall', 'prompt', 'failure', 'exit'].includes(kind))
    .map(({ at, agent, text }) => `${(NOON - at) / 60_000} ${agent} ${text}`);
}

test('a silence counts from the last sign to the next, and only for an agent that had work', () => {
  const ready = event(29, 'ready', { agent: 'bo', task: 'T1' });
  expect(
    episodes({
      'events.jsonl': lines(claim('ada', 'driver'), claim('bo', 'navigator'), ready),
      [CHAT]: [26, 18.5, 14, 10, 6, 2].map((minutes) => chatLine(minutes, 'ada', 'note', 'Hi')).join(''),
    }),
  ).toEqual(['26 ada was silent for 7m30s, with work to do']);
});

test('a stall that lasts is there from its true start', () => {
  expect(episodes({ 'agent-state/ada.json': state('driver', 'driving', '1', 7) })).toEqual([
    '7 ada is silent, with work to do',
  ]);
});

test('with hooks a long turn is no stall, and nor is resting while the partner works', () => {
  expect(
    episodes({
      'events.jsonl': lines(claim('ada', 'driver')),
      '.agents.jsonl': lines(
        turn(30, 'ada', 'working'),
        turn(20, 'bo', 'working'),
        turn(20, 'ada', 'resting'),
        turn(12, 'bo', 'resting'),
        turn(9.5, 'ada', 'working'),
        turn(9, 'ada', 'asking', 'npm publish'),
        turn(7.25, 'ada', 'working'),
        turn(7, 'ada', 'failed', 'rate limit'),
        turn(5, 'ada', 'exited', 'it quit'),
      ),
    }),
  ).toEqual([
    '12 ada was at its prompt for 2m30s, with work to do',
    '9 ada waited 1m45s for you: npm publish',
    '7 ada failed, and went on after 2m00s: rate limit',
    '5 ada exited: it quit',
  ]);
});

test('a silence in the middle of a turn is a stall from the idle threshold on', () => {
  expect(
    episodes({
      'events.jsonl': lines(claim('ada', 'driver')),
      '.agents.jsonl': lines(
        turn(30, 'ada', 'working'),
        turn(25, 'ada', 'working', 'silent'),
        turn(23, 'ada', 'working'),
        turn(20, 'ada', 'working', 'silent'),
        turn(12.5, 'ada', 'working'),
      ),
    }),
  ).toEqual(['20 ada was silent for 7m30s, with work to do']);
});

test('the journal reads the same whether its lines came late and one by one, or in order and at once', () => {
  let seed = 11;
  const below = (limit) => (seed = (seed * 16807) % 2147483647) % limit;
  const states = ['working', 'resting', 'resting', 'resting', 'asking', 'failed'];
  let records = [];
  for (let step = 0; step < 600; step += 1) {
    const lateness = below(10) === 0 ? below(300) : 0;
    records = [...records, turn(900 - step + lateness, ['ada', 'bo'][below(2)], states[below(6)])];
    const inOrder = structuredClone(records).sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
    const course = courseIn(records);
    if (step % 20 === 0) expect(course).toEqual(courseIn(inOrder));
  }
  expect(new Set(courseIn(records).past.map(({ state }) => state)).size).toBe(3);
});

test('the timeline is the same whether it grew step by step or was made at once', () => {
  let seed = 7;
  const below = (limit) => (seed = (seed * 16807) % 2147483647) % limit;
  let histories = ['a', 'b', 'c'].map((source) => ({ source, entries: [] }));
  for (let step = 0; step < 500; step += 1) {
    const added = entry({ at: Math.floor(step / 3) - below(5), kind: 'chat', agent: null, text: `${step}` });
    const changed = below(3);
    histories = histories.map((history, index) => {
      if (index !== changed) return history;
      const dropped = below(8) === 0 ? below(history.entries.length + 1) : -1;
      return { ...history, entries: [...history.entries.filter((_, place) => place !== dropped), added] };
    });
    const atOnce = histories.flatMap(({ entries }) => entries).sort((a, b) => a.order - b.order);
    expect(timelineOf(histories).map(({ text }) => text)).toEqual(atOnce.map(({ text }) => text));
  }
});
