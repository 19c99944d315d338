import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Painter } from '../../../src/console/terminal/painter.ts';
import { seeded } from '../../support/properties.ts';
import { emulator } from '../../support/terminal.ts';

const SIZE = { columns: 24, rows: 10 };

async function cellsAfter(bytes) {
  const terminal = emulator(SIZE.columns, SIZE.rows);
  await new Promise((resolve) => terminal.write(`\x1b[?7l${bytes}`, resolve));
  return Array.from({ length: SIZE.rows * SIZE.columns }, (_, index) => {
    const cell = terminal.buffer.active
      .getLine(Math.floor(index / SIZE.columns))
      .getCell(index % SIZE.columns);
    const char = cell.getChars().trim();
    return [char, char && cell.getFgColor(), cell.getBgColor(), cell.isInverse()].join();
  });
}

test('painting frame after frame leaves the screen as writing the last one whole would', async () => {
  const word = fc.constantFrom(
    'a',
    'bc',
    ' ',
    '   ',
    '│',
    '渡',
    'e\u0301',
    '\x1b[31mx y\x1b[39m',
    '\x1b[7m z\x1b[27m',
    '\x1b[48;5;17m \x1b[49m',
    '\x1b[38;5;4mq\x1b[39m',
  );
  const lines = fc.array(
    fc.array(word, { maxLength: 7 }).map((words) => words.join('')),
    { minLength: 16, maxLength: 16 },
  );
  const property = fc.asyncProperty(
    lines,
    fc.array(fc.nat(6), { minLength: 1, maxLength: 5 }),
    async (text, offsets) => {
      const frames = offsets.map((offset) => ['top', ...text.slice(offset, offset + 8), 'bottom']);
      const painter = new Painter();
      const painted = frames.map((frame) => painter.paint(frame.join('\n'), SIZE)).join('');
      expect(await cellsAfter(painted)).toEqual(await cellsAfter(frames.at(-1).join('\r\n')));
    },
  );
  await fc.assert(property, seeded(150));
});

test('an unchanged frame costs nothing, and a scrolled one little more than its new line', () => {
  const painter = new Painter();
  const frame = (first) => Array.from({ length: 10 }, (_, row) => `${first + row}`.repeat(8)).join('\n');
  painter.paint(frame(100), SIZE);
  expect(painter.paint(frame(100), SIZE)).toBe('');
  expect(painter.paint(frame(101), SIZE).length).toBeLessThan(60);
});
