import { expect, test } from 'vitest';
import { Diff } from '../../../src/console/components/Diff.tsx';
import { Project } from '../../support/project.ts';
import { draw } from '../support.tsx';

const LINES = Array.from({ length: 40 }, (_, index) => `const fare${index + 1} = ${index + 1};`);

function realDiff() {
  const project = new Project().initGit().write('src/fare.ts', `${LINES.join('\n')}\n`);
  project.commit('Price a trip');
  const changed = LINES.with(1, 'const fare2 = zones.map((zone) => zone.price).reduce(add, 0);').with(
    29,
    '// Peak',
  );
  project.write('src/fare.ts', `${changed.join('\n')}\n`).write('zones/é.txt', 'peak\x1b[2J\r\n');
  project.write('logo.png', Buffer.from([0, 1, 2]));
  project.git('add', '-A');
  return `${project.git('diff', '--cached')}\n`;
}

function drawDiff({ width = 45, height = 12, text = realDiff(), ...more } = {}) {
  const theme = { keyword: { color: 'magenta' }, match: { inverse: true } };
  return draw(<Diff text={text} width={width} height={height} {...more} />, { columns: width, theme });
}

test('lines have numbers and colour, and the gutter survives wrapping', async () => {
  const diff = drawDiff({ height: 8 });
  expect(diff.lines).toEqual([
    '▸── logo.png new, binary',
    ' ── src/fare.ts +2 -2',
    '  1 │ const fare1 = 1;',
    '  2 - const fare2 = 2;',
    '  2 + const fare2 = zones.map((zone) =>',
    '    + zone.price).reduce(add, 0);',
    '  3 │ const fare3 = 3;',
    ' File 1 of 3: logo.png new, binary',
  ]);
  await expect.poll(() => diff.frame).toContain('\x1b[35mconst');
});

test('keys go from file to file and from hunk to hunk, and the cursor names its line', () => {
  const diff = drawDiff().command('next-file', 'next-hunk', 'down', 'down', 'down', 'down');
  expect(diff.screen).toContain('▸30 - const fare30 = 30;');
  expect(diff.listeners.subject).toEqual({ file: 'src/fare.ts', line: 30 });
  expect(diff.command('next-file').lines.slice(-3, -1)).toEqual(['▸── zones/é.txt +1 new', '  1 + peak']);
  expect(diff.command('previous-file').lines[0]).toBe('▸── src/fare.ts +2 -2');
});

test('a search moves as it is typed, goes round, and Esc returns', () => {
  const diff = drawDiff().command('search').type('peak');
  expect(diff.screen).toMatch(/▸30 \+ \/\/ Peak[^]*Search peak +1 of 2/);
  expect(diff.frame).toContain('\x1b[7mPeak');
  expect(diff.type('enter').command('next-match').listeners.subject.file).toBe('zones/é.txt');
  expect(diff.command('next-match').listeners.subject.line).toBe(30);
  expect(diff.command('search').type('(nowhere').screen).toContain('not found');
  expect(diff.type('escape').listeners.subject.line).toBe(30);
});

test('a wide pane lists the files, and opens where it is asked to', () => {
  const diff = drawDiff({ width: 120, startAt: { file: 'src/fare.ts', line: 30 } });
  expect(diff.lines[1]).toMatch(/^▸ src\/fare.ts +\+2 -2/);
  expect(diff.screen).toContain('▸   30 + // Peak');
});

test('paging reaches every line', () => {
  const diff = drawDiff({ height: 5 });
  const seen = Array.from({ length: 8 }, (_, page) => (page === 0 ? diff : diff.command('page-down')).screen);
  for (const number of [1, 2, 3, 4, 5, 27, 28, 29, 30, 31, 32, 33]) {
    expect(seen.join()).toContain(`fare${number} =`);
  }
});

test('a diff that was cut short is still shown, and an empty one says so', () => {
  const text = realDiff();
  const diff = drawDiff({ text: text.slice(0, text.indexOf('const fare4')), height: 20 });
  expect(diff.screen).toContain('-const fare2 = 2;');
  expect(drawDiff({ text: '' }).screen).toBe('No changes.');
});
