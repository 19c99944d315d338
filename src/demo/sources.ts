// The files of the demo's repository, in each state that the script writes them in. Their tests really run.

export const PLAN = `# Tell walkers when the causeway is safe to cross

1. Parse the tide table
   Done when: every day of the table gives its tides, and no others
   Files: src/tides.js, test/tides.test.js
2. Find safe crossing times
   Done when: the windows match the harbour chart
   Files: src/crossing.js, test/crossing.test.js
   After: 1
`;

export const README = `# causeway

Says when the tide leaves the causeway dry. The road floods at 2.0 m.
`;

export const README_WITH_USAGE = `${README}
\`safeWindows(tides)\` gives the dry spells of one day, in minutes since midnight.
`;

export const STARTING_FILES = {
  'README.md': README,
  'package.json': '{ "name": "causeway", "type": "module", "scripts": { "test": "node --test" } }\n',
  'data/march.csv': `date,first,second,third,fourth
03-08,05:10 4.6,11:25 0.8,17:35 4.7,23:50 0.7
03-09,05:55 4.5,12:10 0.9,18:20 4.6,
03-10,00:35 0.8,06:40 4.4,12:55 1.0,19:05 4.4
`,
};

const PARSE_TABLE = `/** The tides of each day, by date. */
export function parseTable(csv) {
  const [, ...rows] = csv.trim().split('\\n');
  return new Map(rows.map(parseRow).map((day) => [day.date, day.tides]));
}
`;

export const TIDES_DRAFT = `export function parseRow(row) {
  const [date, ...cells] = row.split(',');
  const tides = cells.map((cell) => {
    const [time = '', metres = ''] = cell.split(' ');
    const [hours, minutes = 0] = time.split(':').map(Number);
    return { minute: hours * 60 + minutes, height: Math.round(Number(metres) * 1000) };
  });
  return { date, tides };
}

${PARSE_TABLE}`;

export const TIDES = `function parseTide(cell) {
  const [time, metres] = cell.split(' ');
  const [hours, minutes] = time.split(':').map(Number);
  return { minute: hours * 60 + minutes, height: Math.round(Number(metres) * 1000) };
}

export function parseRow(row) {
  const [date, ...cells] = row.split(',');
  // A day with three tides leaves its last column blank.
  const tides = cells.filter((cell) => cell.trim() !== '').map(parseTide);
  return { date, tides };
}

${PARSE_TABLE}`;

export const TIDES_TEST_DRAFT = `import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { parseTable } from '../src/tides.js';

const march = parseTable(readFileSync('data/march.csv', 'utf8'));

test('a tide has its minute, and its height in millimetres', () => {
  assert.deepEqual(march.get('03-08')[0], { minute: 310, height: 4600 });
});
`;

export const TIDES_TEST = `${TIDES_TEST_DRAFT}
test('9 March has three tides', () => {
  assert.equal(march.get('03-09').length, 3);
});
`;

const SAFE_WINDOWS = `/** The spells between the first and the last tide in which the road is dry. */
export function safeWindows(tides) {
  const windows = [];
  for (const [index, to] of tides.slice(1).entries()) {
    const from = tides[index];
    for (let minute = from.minute; minute < to.minute; minute += 1) {
      if (heightAt(from, to, minute) >= FLOODS_AT) continue;
      if (windows.at(-1)?.until === minute) windows.at(-1).until += 1;
      else windows.push({ from: minute, until: minute + 1 });
    }
  }
  return windows;
}
`;

export const CROSSING_DRAFT = `const FLOODS_AT = 2000;

function heightAt(from, to, minute) {
  const share = (minute - from.minute) / (to.minute - from.minute);
  return from.height + ((to.height - from.height) * (1 - Math.cos(share * Math.PI))) / 2;
}

${SAFE_WINDOWS}`;

export const CROSSING = `const FLOODS_AT = 2000;
/** How many twelfths of its range the tide has moved after each sixth of its time. */
const TWELFTHS = [0, 1, 3, 6, 9, 11, 12];

function heightAt(from, to, minute) {
  const sixths = (6 * (minute - from.minute)) / (to.minute - from.minute);
  const whole = Math.floor(sixths);
  const moved = TWELFTHS[whole] + (TWELFTHS[whole + 1] - TWELFTHS[whole]) * (sixths - whole);
  return from.height + ((to.height - from.height) * moved) / 12;
}

${SAFE_WINDOWS}`;

export const CROSSING_TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { safeWindows } from '../src/crossing.js';

const tide = (minute, height) => ({ minute, height });

test('the road is dry around low water', () => {
  const windows = safeWindows([tide(0, 4000), tide(360, 0), tide(720, 4000)]);
  assert.deepEqual(windows, [{ from: 181, until: 540 }]);
});
`;
