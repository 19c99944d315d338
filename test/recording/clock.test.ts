import { expect, onTestFinished, test, vi } from 'vitest';
import { boardAt } from '../../src/board/board.ts';
import { raiseAdvice } from '../../src/protocols/pairing/operations/advice.ts';
import { allMoments } from '../../src/recording/moments.ts';
import { Recorder } from '../../src/recording/recorder.ts';
import { Recording } from '../../src/recording/recording.ts';
import { pairProject } from '../support/project.ts';

const HOUR = 3_600_000;
const adviceAt = (recording, t) =>
  boardAt(recording.filesAt(t), recording.clock.readingAt(t)).session.advice.map(({ id }) => id);

test("a replay keeps its order and its ages when the recorder's clock is set back", async () => {
  const team = { root: pairProject().root, team: 'ferry' };
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const recording = new Recording('test');
  const recorder = new Recorder(
    { ...team, thresholds: { idleMinutes: 5, staleMinutes: 15 } },
    { write: (text) => recording.add(text), close() {} },
    { onFault: expect.fail },
  );
  const objectTenSecondsLater = async (id) => {
    vi.advanceTimersByTime(10_000);
    await raiseAdvice(team, { type: 'OBJECTION', id, author: 'bo', text: 'Wrong' });
    recorder.show('ferry');
  };
  await objectTenSecondsLater('OBJ-1-01');
  vi.setSystemTime(Date.now() - HOUR);
  await objectTenSecondsLater('OBJ-1-02');
  await objectTenSecondsLater('OBJ-1-03');
  recorder.stop();

  expect(recording.duration).toBe(30_000);
  expect([15_000, 25_000].map((t) => adviceAt(recording, t))).toEqual([
    ['OBJ-1-01'],
    ['OBJ-1-01', 'OBJ-1-02'],
  ]);
  expect(recording.clock.readingAt(25_000)).toBe(recording.startedAt + 25_000 - HOUR);
  const objections = allMoments(recording).filter(({ kind }) => kind === 'objection');
  expect(objections.map(({ t }) => t)).toEqual([10_000, 20_000, 30_000]);
});

test('a recording whose times go back still plays in the order of its lines', () => {
  const recording = new Recording('released');
  const started = Date.parse('2026-03-09T12:00:00Z');
  const step = (t, id) => ({
    t,
    op: 'append',
    path: '.popcorn-xp/ferry/ADVICE.md',
    at: started + t,
    text: `\n### FYI ${id} — open (by bo)\nNote\n`,
  });
  const lines = [
    { format: 'popcorn-recording', version: 1, started: '2026-03-09T12:00:00Z' },
    { t: 0, op: 'write', path: '@team', at: started, text: 'ferry' },
    step(60_000, 'FYI-1-01'),
    { t: 21_000, op: 'tick' },
    step(30_000, 'FYI-1-02'),
  ];
  recording.add(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  expect([59_000, 65_000, 69_000].map((t) => adviceAt(recording, t))).toEqual([
    [],
    ['FYI-1-01'],
    ['FYI-1-01', 'FYI-1-02'],
  ]);
  expect(recording.clock.readingAt(69_000)).toBe(started + 30_000);
});
