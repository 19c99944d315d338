import { Box } from 'ink';
import { expect, test } from 'vitest';
import { cell, fact, Headed, InRoom, Rows } from '../../../src/console/components/index.ts';
import { draw } from '../support.tsx';

const LONG = 'Round once, at the end, and not after each discount';

function linesOf(element, width = 30) {
  const room = (
    <InRoom width={width} height={10}>
      {element}
    </InRoom>
  );
  return draw(
    <Box flexDirection="column" paddingLeft={1}>
      {room}
    </Box>,
    { columns: width + 1 },
  ).lines.map((line) => line.slice(1));
}

test('a column is as wide as its widest cell, and one that is empty takes no room', () => {
  const rows = [
    { cells: [cell('渡し'), cell('')], text: 'a ferry' },
    { cells: [cell('bo'), cell('')], text: LONG, aside: [cell('+1')] },
  ];
  expect(linesOf(<Rows rows={rows} />)).toEqual([
    '渡し a ferry',
    'bo   Round once, at the     +1',
    '     end, and not after',
    '     each discount',
  ]);
});

test('a long text goes below columns that would cramp it', () => {
  expect(linesOf(<Rows rows={[fact('harbourmaster', LONG), fact('bo', 'Yes'), fact('cy', '')]} />)).toEqual([
    'harbourmaster',
    '  Round once, at the end, and',
    '  not after each discount',
    'bo Yes',
  ]);
});

test('rows that do not all fit share the lines, the first of them first, and say where they are cut', () => {
  expect(linesOf(<Headed rows={[fact('a', `${LONG} too`), fact('b', LONG)]} most={3} />)).toEqual([
    'a Round once, at the end, and',
    '  not after each discount too',
    'b Round once, at the end, and…',
  ]);
});

test('a list that is cut keeps its line breaks', () => {
  const zones = Array.from({ length: 12 }, (_, index) => `zone ${index + 1}`).join('\n');
  expect(linesOf(<Headed rows={[fact('a', zones)]} most={4} />)).toEqual([
    'a zone 1',
    '  zone 2',
    '  zone 3',
    '  zone 4 zone 5 zone 6 zone 7…',
  ]);
});
