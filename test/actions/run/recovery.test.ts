import { expect, test } from 'vitest';
import { remedyFor, troubleOf } from '../../../src/actions/run/recovery.ts';

const HOUR = 3_600_000;

/** The seconds that it waits before each try, and how it gives up. */
function course(kind) {
  const waits = [];
  for (;;) {
    const remedy = remedyFor('ada', { kind, text: 'broke down' }, waits.length, 0);
    if (remedy.outcome) return { waits, ...remedy };
    waits.push(remedy.at / 1000);
  }
}

test('every remedy has a bound', () => {
  expect(course('error')).toMatchObject({ waits: [5, 15, 45, 135, 405, 1215], outcome: 'failed' });
  expect(course('limit').waits.slice(6)).toEqual(Array(12).fill(1800));
  expect(course('exit')).toMatchObject({ waits: [1, 2, 3], reason: 'ada broke down, after 3 tries.' });
  expect(course('context').waits).toEqual([0, 0, 0]);
  expect(course('approval')).toMatchObject({ waits: Array(20).fill(1), outcome: 'failed' });
  expect(course('lasting')).toMatchObject({ waits: [], outcome: 'needs_you' });
});

test('a reset is waited for, unless it is days away', () => {
  const remedy = (resetsAt) => remedyFor('ada', { kind: 'limit', text: 'hit a limit', resetsAt }, 0, 0);
  expect(remedy(5 * HOUR)).toMatchObject({ action: 'retry', at: 5 * HOUR });
  expect(remedy(72 * HOUR)).toEqual({
    outcome: 'failed',
    reason: 'ada hit a limit, and the reset is 3d away.',
  });
});

test('a dialog is denied if it asks for an approval, and waited out if it tells of a limit', () => {
  const now = new Date(2027, 0, 1, 9).getTime();
  const asks = (reason, prompt) => troubleOf({ state: 'asking', reason, prompt }, { now, needs: [] });
  expect(asks('Edit package.json', { kind: 'edit' })).toMatchObject({ kind: 'approval' });
  expect(asks('Usage limit reached. Access resets at 11:45 AM UTC.', null)).toMatchObject({
    kind: 'limit',
    resetsAt: new Date(2027, 0, 1, 11, 46).getTime(),
  });
  expect(asks('Which rate limit applies?', { kind: 'question' })).toBeNull();
  expect(asks('whether to trust the project', null)).toBeNull();
});
