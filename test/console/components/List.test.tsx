import { expect, test } from 'vitest';
import { chatLine, PAIR } from '../../support/board.ts';
import { consoleOnFiles } from '../support.tsx';

const PAGE_UP = '\x1b[5~';
const PAGE_DOWN = '\x1b[6~';

/** Of one to several lines each. */
const remarks = Array.from(
  { length: 150 },
  (_, index) => `No${index} ${'and so on '.repeat((index % 5) * 6)}`,
);
const SESSION = {
  ...PAIR,
  'ADVICE.md': remarks.map((text, index) => `### SMELL SML-1-${index} — open (by bo)\n${text}\n`).join(''),
  'tasks/T1/back-forth.md': remarks.map((text) => chatLine(1, 'bo', 'note', text)).join(''),
};

const selected = ({ screen }) => Number(/▸[^]*?No(\d+)/.exec(screen)?.[1]);

test.each([
  [120, 20],
  [45, 20],
])('at %ix%i the selected row stays in view, however far a long list is scrolled', (...size) => {
  const lead = consoleOnFiles(SESSION, { size });
  for (let row = 1; row <= 30; row += 1) expect(selected(lead.type('j')), lead.screen).toBe(row);
  expect(selected(lead.type(PAGE_DOWN))).toBeGreaterThan(30);
  expect(selected(lead.type('G'))).toBe(149);
  expect(selected(lead.type('g'))).toBe(0);

  lead.type('/', 'note', 'enter');
  for (let row = 149; row >= 100; row -= 1) expect(selected(lead.type('k')), lead.screen).toBe(row);
  expect(selected(lead.type(PAGE_UP))).toBeLessThan(99);
  expect(selected(lead.type('g'))).toBe(0);
  expect(lead.type('G').screen).toContain('No149');
  expect(lead.screen).not.toContain('paused');
});
