import { Box } from 'ink';
import { useState, type ReactElement } from 'react';
import { clamp } from '../../platform/lists.ts';
import { useUi, type Ui } from '../ui.ts';
import { selectionOf, type Cursor } from './cursor.ts';
import { Dialog, type DialogKey } from './Dialog.tsx';
import { List } from './List.tsx';
import { isNarrow } from './Pane.tsx';
import { cell, type Row } from './rows/row.ts';
import { Text } from './Text.tsx';
import { TextInput } from './TextInput.tsx';

export interface MenuAction extends Pick<DialogKey, 'word' | 'closes'> {
  /** What it gives, or throws, is shown as for a command. */
  readonly run: (ui: Ui) => unknown;
}

export interface Choice extends Row {
  /** What Enter does on this line, if anything. Its word stands aside, where nothing else does. */
  readonly action?: MenuAction;
  /** A key that picks this line from anywhere in the menu. */
  readonly shortcut?: string;
}

interface Props {
  title: string;
  choices: readonly Choice[];
  startAt?: number;
  /** Typing narrows the list. */
  isSearchable?: boolean;
}

/** A line's words change as it is ticked off, so the cursor keeps to its place. */
const at = (index: number): Cursor => ({ id: String(index), index });

/** A list to pick from: a checklist, the palette, teams, panes. */
export function Menu({ title, choices, startAt = 0, isSearchable = false }: Props): ReactElement {
  const ui = useUi();
  const [query, setQuery] = useState('');
  const [cursor, setCursor] = useState<Cursor | undefined>(at(Math.max(0, startAt)));
  const words = query.toLowerCase().split(/\s+/);
  const items = choices
    .filter(({ text = '' }) => words.every((word) => text.toLowerCase().includes(word)))
    .map(({ action, shortcut, ...row }, index) => ({ action, shortcut, row, id: String(index) }));
  const selection = selectionOf({ items, idOf: ({ id }) => id, follows: false, cursor, setCursor });
  const step = (distance: number): void =>
    setCursor(at(clamp(selection.index + distance, 0, items.length - 1)));
  const keyFor = (key: string | undefined, action: MenuAction | undefined): DialogKey | undefined =>
    key && action ? { ...action, key, run: () => action.run(ui) } : undefined;
  const keys = [
    keyFor('enter', selection.item?.action),
    { key: '↑↓', word: 'move' },
    { key: 'tab', run: () => step(1) },
    { key: 'shift+tab', run: () => step(-1) },
    ...items.map(({ shortcut, action }) => keyFor(shortcut, action)),
  ];
  function search(text: string): void {
    setQuery(text);
    setCursor(undefined);
  }
  return (
    <Dialog title={title} keys={keys}>
      {isSearchable && (
        <Box flexShrink={0}>
          <Text tone="key">: </Text>
          <TextInput value={query} onChange={search} placeholder="type to search" />
        </Box>
      )}
      <List selection={selection} whenEmpty="Nothing here.">
        {({ row, action }) => ({
          fit: row.isMarkdown ? undefined : 'whole',
          aside: [!isNarrow(ui.size) && action && cell(action.word, 'muted')],
          ...row,
        })}
      </List>
    </Dialog>
  );
}
