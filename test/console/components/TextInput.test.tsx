import { useState } from 'react';
import { expect, test } from 'vitest';
import { Paragraph, Text } from '../../../src/console/components/Text.tsx';
import { TextInput } from '../../../src/console/components/TextInput.tsx';
import { draw } from '../support.tsx';

function Field({ others = [] }) {
  const [value, setValue] = useState('');
  return <TextInput value={value} onChange={setValue} onKey={({ name }) => others.push(name)} />;
}

test('takes several lines, and hands on the keys that do not edit', () => {
  const others = [];
  const field = draw(<Field others={others} />).type(
    'first',
    'alt+enter',
    'second',
    'up',
    '!',
    'up',
    'enter',
    'escape',
  );
  expect([field.lines, others]).toEqual([
    ['first!', 'second'],
    ['up', 'enter', 'escape'],
  ]);
});

test('deletes whole characters and words', () => {
  const field = draw(<Field />).type('wrong word', '\x17', '渡し👨‍👩‍👧', 'backspace', '\x01', '\x1b[3~', 'W');
  expect(field.screen).toBe('Wrong 渡し');
});

test('a paste is text, whatever keys it holds', () => {
  const others = [];
  const field = draw(<Field others={others} />).type('\x1b[200~', 'one', 'enter', 'two', '\x1b[201~');
  expect([field.lines, others]).toEqual([['one', 'two'], []]);
});

test('wrapped text keeps a straight edge and its colours, and never acts on the terminal', () => {
  const { lines, frame } = draw(
    <Paragraph>
      abcd <Text tone="code">efghi jkl</Text> {'\x1b[2Jm\x07'}
    </Paragraph>,
    { columns: 10, theme: { code: { color: '#010203' } } },
  );
  expect(lines).toEqual(['abcd efghi', 'jkl m\ufffd']);
  expect(frame.split('\n')[1]).toContain('38;2;1;2;3');
});
