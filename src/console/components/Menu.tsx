import { Box } from 'ink';
import { useState, type ReactElement, type ReactNode } from 'react';
import { clamp } from '../../platform/lists.ts';
import { selectionOf, type Cursor } from './cursor.ts';
import { Dialog, useClose, type DialogKey } from './Dialog.tsx';
import { List } from './List.tsx';
import { isNarrow } from './Pane.tsx';
import { useUi, type Ui } from '../ui.ts';
import { Row, type Cells } from './Row.tsx';
import { Text } from './Text.tsx';
import { TextInput } from './TextInput.tsx';
import type { Tone } from '../terminal/theme.ts';

export interface MenuAction {
  readonly label: string;
  /** What it gives, or throws, is shown as for a command. */
  readonly run: (ui: Ui) => unknown;
  /** The menu closes first. */
  readonly closes?: boolean;
}

export interface Choice {
  readonly cells?: Cells;
  readonly text: string;
  readonly tone?: Tone;
  readonly isMarkdown?: boolean;
  /** What Enter does on this line, if anything. */
  readonly action?: MenuAction;
  /** At the right end, in place of the action's label. */
  readonly aside?: ReactNode;
  /** A key that picks this line from anywhere in the menu. */
  readonly shortcut?: string;
}

interface Props {
  readonly title: string;
  readonly choices: readonly Choice[];
  readonly startAt?: number;
  /** Typing narrows the list. */
  readonly isSearchable?: boolean;
}

function matches({ cells = [], text }: Choice, query: string): boolean {
  const line = `${cells.map((each) => (each ? each.text : '')).join(' ')} ${text}`.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => line.includes(word));
}

/** A list to pick from: a checklist, the palette, teams, panes. */
export function Menu({ title, choices, startAt = 0, isSearchable = false }: Props): ReactElement {
  const ui = useUi();
  const close = useClose();
  const [query, setQuery] = useState('');
  // A line's words change as it is ticked off, so the cursor keeps to its place.
  const at = (index: number): Cursor => ({ id: String(index), index });
  const [cursor, setCursor] = useState<Cursor | undefined>(at(Math.max(0, startAt)));
  const items = choices
    .filter((choice) => matches(choice, query))
    .map((choice, index) => ({ ...choice, id: String(index) }));
  const selection = selectionOf({ items, idOf: ({ id }) => id, follows: false, cursor, setCursor });
  const step = (distance: number): void =>
    setCursor(at(clamp(selection.index + distance, 0, items.length - 1)));
  const keyFor = (key: string | undefined, action: MenuAction | undefined): DialogKey[] =>
    key === undefined || !action
      ? []
      : [
          {
            key,
            word: action.label,
            run() {
              if (action.closes) close();
              return action.run(ui);
            },
          },
        ];
  const keys = [
    ...keyFor('enter', selection.item?.action),
    { key: '↑↓', word: 'move' },
    { key: 'tab', run: () => step(1) },
    { key: 'shift+tab', run: () => step(-1) },
    ...items.flatMap(({ shortcut, action }) => keyFor(shortcut, action)),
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
        {({ cells = [], text, tone, isMarkdown, action, aside }) => (
          <Row
            cells={cells}
            text={text}
            tone={tone}
            isMarkdown={isMarkdown}
            lines={isMarkdown ? 3 : Infinity}
            aside={aside ?? (!isNarrow(ui.size) && action && <Text tone="muted">{action.label}</Text>)}
          />
        )}
      </List>
    </Dialog>
  );
}
