import { Transform } from 'ink';
import { use, useState, type ReactElement } from 'react';
import { characterOn, edited, type Draft } from '../input/editing.ts';
import type { Press } from '../input/keys.ts';
import { FocusContext, useListener } from '../input/listeners.ts';
import { markCaret } from '../terminal/cells.ts';
import { Paragraph, Text } from './Text.tsx';

interface Props {
  value: string;
  onChange: (value: string) => void;
  /** Gets the keys that are not for editing, such as `enter`, `escape` and `tab`. Without this they go to the dialog. */
  onKey?: (press: Press) => unknown;
  placeholder?: string;
  isActive?: boolean;
  /** About how much of a long text to show on either side of the caret. */
  reach?: { lines: number; characters: number };
}

function around(draft: Draft, { lines, characters }: NonNullable<Props['reach']>): [string, string, string] {
  const { text, caret } = draft;
  const end = text[caret] === '\n' ? caret : characterOn(draft);
  const before = text
    .slice(Math.max(0, caret - characters), caret)
    .split('\n')
    .slice(-lines)
    .join('\n');
  const after = text
    .slice(end, end + characters)
    .split('\n')
    .slice(0, lines)
    .join('\n');
  return [
    before.length < caret ? `…${before}` : before,
    text.slice(caret, end),
    end + after.length < text.length ? `${after}…` : after,
  ];
}

/** Text of any number of lines. While it is active it takes every key, and the terminal's own cursor is its caret. */
export function TextInput({
  value,
  onChange,
  onKey,
  placeholder = '',
  isActive = true,
  reach = { lines: 6, characters: 400 },
}: Props): ReactElement {
  // Counted from the end, so that the caret stays there when the value is replaced from outside.
  const [fromEnd, setFromEnd] = useState(0);
  const draft = { text: value, caret: Math.max(0, value.length - fromEnd) };
  function edit(press: Press): unknown {
    const next = edited(draft, press);
    if (next === null) return onKey ? onKey(press) : false;
    setFromEnd(next.text.length - next.caret);
    if (next.text !== value) onChange(next.text);
    return true;
  }
  useListener({ onKey: edit, takesText: true }, isActive);
  const hasCaret = use(FocusContext) && isActive;
  const [before, under, after] = around(value === '' ? { text: placeholder, caret: 0 } : draft, reach);
  return (
    <Paragraph tone={value === '' ? 'muted' : undefined}>
      {before}
      {hasCaret ? (
        <Transform transform={markCaret}>
          {/* A plain space would be dropped where a line breaks. */}
          <Text>{under.trim() || '\u00a0'}</Text>
        </Transform>
      ) : (
        under
      )}
      {after}
    </Paragraph>
  );
}
