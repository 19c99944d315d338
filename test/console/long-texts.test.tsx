import { expect, test } from 'vitest';
import { wordyProject } from '../support/wordy.ts';
import { consoleOnProject } from './support.tsx';

const VIEWS = {
  pair: '1',
  tasks: '2',
  timeline: '3',
  messages: '4',
  holds: '5',
  mail: '6',
  loops: '7',
  changes: '8',
};

/** Each view without the header and the banner, which have one line each. */
function viewsAt(project, size) {
  const lead = consoleOnProject(project, { size });
  return Object.fromEntries(
    Object.entries(VIEWS).map(([view, key]) => [
      view,
      lead
        .type(key)
        .lines.slice(view === 'pair' ? 1 : 2)
        .join('\n'),
    ]),
  );
}

const times = (screen, text) => screen.split(text).length - 1;

test('with room to spare nothing is cut, and a thing is said once', () => {
  const { pair, timeline, ...roomy } = viewsAt(wordyProject(), [200, 50]);
  for (const [view, screen] of Object.entries(roomy)) expect(screen, view).not.toMatch(/[\w,.] ?…/);
  expect(times(pair, "A child's fare is rounded")).toBe(1);
  expect(pair).toContain('Round once, at the end.');
  expect(timeline).toContain('cannot be updated before March.');
  expect(times(roomy.messages, 'Done when: Every example')).toBe(1);
  expect(times(roomy.tasks, 'Every example on pages 3 to 5')).toBe(1);
});

test.each([
  [120, 40],
  [80, 24],
  [45, 40],
])('at %ix%i no name or label is cut, and the footer leads to every view', (...size) => {
  const views = viewsAt(wordyProject(), size);
  for (const [view, screen] of Object.entries(views)) {
    expect(screen, view).not.toMatch(/\b(harbourm\w*|tide-t\w*|acti\w*|INV\w*|deliv\w*|ack ?\w*) *…/);
    expect(screen.split('\n').at(-1), view).toMatch(/8 (Changes|more|views)/);
  }
  expect(views.holds).toContain('INVADING · overlaps harbourmaster');
  expect(views.loops).toContain('+ export function toCsv');
});

test('what an agent last did is in words', () => {
  const project = wordyProject();
  const { holds } = viewsAt(project, [120, 40]);
  expect(holds).toMatch(/harbourmaster .* last: sent a message/);
  project.session('cursor-ack', 'scout', '1', '2');
  expect(project.ok('status', { env: { COLUMNS: '200' } })).toMatch(/scout .* read the chat/);
  expect(project.status().agents.find(({ name }) => name === 'scout').lastSign).toMatch(/^cursor/);
});

test('a reply is read above what it answers, and a message that needs the lead opens whole', async () => {
  const lead = consoleOnProject(wordyProject(), { size: [120, 40] });
  await lead.type('6', 'k', 'k').shows(/412 kept[^]*It answers PAYMENTS's GRILL[^]*What is half done\?/);
  await lead.type('5', 'tab', 'tab', 'G', 'k', 'enter').shows('from harbourmaster to lead', 'before March.');
});
