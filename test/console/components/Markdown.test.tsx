import { beforeAll, expect, test } from 'vitest';
import { Markdown, markdownParser, plainText } from '../../../src/console/components/Markdown.tsx';
import { draw } from '../support.tsx';

beforeAll(() => markdownParser.load());

const linesOf = (text, columns = 30) => draw(<Markdown text={text} />, { columns }).lines;

test('emphasis and code lose their marks, and a single line break stays', () => {
  const drawn = draw(<Markdown text={'**Oven** temperatures *scale* in `scale()`.\nFile: src/a.ts'} />);
  expect(drawn.lines).toEqual(['Oven temperatures scale in scale().', 'File: src/a.ts']);
  expect(drawn.frame).toContain('\x1b[1mOven\x1b[22m');
});

test('lists hang, nest and keep their numbers', () => {
  expect(
    linesOf('9. Scale only the lines under the heading\n10. Test\n    - halving one egg and a pinch'),
  ).toEqual([
    '9.  Scale only the lines under',
    '    the heading',
    '10. Test',
    '    • halving one egg and a',
    '      pinch',
  ]);
});

test('a list that skips a number is not counted anew', () => {
  expect(linesOf('1. It ran twice\n3. Tides are left')).toEqual(['1. It ran twice', '3. Tides are left']);
});

test('code keeps its indents behind a bar, and blank lines stay where they were typed', () => {
  expect(linesOf('# Fix\n\n```ts\nif (a) {\n  b();\n}\n```\n> quoted')).toEqual([
    'Fix',
    '',
    '│ if (a) {',
    '│   b();',
    '│ }',
    '│ quoted',
  ]);
});

test('a table lines up, and its widest column wraps', () => {
  expect(linesOf('| Case | n | Why |\n|---|--:|---|\n| egg | 12 | cannot be halved in a recipe |')).toEqual([
    'Case   n  Why',
    'egg   12  cannot be halved in',
    '          a recipe',
  ]);
});

test.each([
  'src/**/*.ts and lib/**/*.js',
  'a*b*c in __init__.py *',
  '\\d+\\.\\d+ <b>&amp;</b> *',
  '[docs](https://example.com/a_b) *',
])('%s is shown as it was typed', (text) => expect(linesOf(text, 80)).toEqual([text]));

test('no escape reaches the terminal', () => {
  const { frame } = draw(<Markdown text={'**\x1b]8;;https://example.com\x07link\x1b[2J** &#27;[2J'} />);
  expect(frame.replaceAll(/\x1b\[\d+m/g, '')).toBe('link &#27;[2J');
});

test('quotations nested without end are drawn', () => {
  expect(linesOf(`${'> '.repeat(5000)}deep`).at(-1)).toContain('deep');
});

test('a text on one line has no marks, and keeps its globs', () => {
  expect(plainText('## **Done**\nRan `a**b` on src/**/*.ts')).toBe('Done Ran a**b on src/**/*.ts');
});
