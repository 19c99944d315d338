import { expect, test } from 'vitest';
import { readFailure } from '../../../src/clients/failure.ts';

const local = (text) => new Date(text).getTime();
const NOW = local('2026-12-30T14:20:30');

test.each([
  ["rate limit (You've hit your session limit · resets 3pm (Europe/Berlin))", '2026-12-30T15:01'],
  ["You've hit your limit · resets 12:30am (UTC)", '2026-12-31T00:31'],
  ["You've hit your weekly limit · resets Jan 2, 10:59am (America/New_York)", '2027-01-02T11:00'],
  ["You've hit your weekly limit · resets Dec 31 at 12pm", '2026-12-31T12:01'],
  [
    'You’ve hit your usage limit. Visit a page to purchase more credits or try again at 2:20 PM.',
    '2026-12-30T14:21',
  ],
  ['You’ve hit your usage limit. Try again at Jan 1st, 2027 1:51 PM.', '2027-01-01T13:52'],
])('the reset is read from: %s', (reason, reset) => {
  expect(readFailure(reason, NOW)).toEqual({ kind: 'limit', resetsAt: local(reset) });
});

test('a reset that is a little late is not taken for tomorrow’s', () => {
  expect(readFailure("You've hit your limit · resets 2pm", NOW)).toEqual({ kind: 'limit', resetsAt: null });
});

test.each([
  ['rate limit (API Error: Request rejected (429) · rate limit exceeded)', 'limit'],
  ['You’ve hit your usage limit. Try again later.', 'limit'],
  ['server error (API Error: 529 Overloaded)', 'passing'],
  ['stream disconnected before completion', 'passing'],
  ['authentication failed (Invalid API key · Please run /login)', 'lasting'],
  ['billing error (Credit balance is too low)', 'lasting'],
  ["You've hit your monthly spend limit.", 'lasting'],
  ['unexpected status 401 Unauthorized', 'lasting'],
  ['invalid request (Prompt is too long)', 'context'],
  ["Codex ran out of room in the model's context window.", 'context'],
])('%s is %s', (reason, kind) => {
  expect(readFailure(reason, NOW).kind).toBe(kind);
});
