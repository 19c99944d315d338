// What features are made of.
export { Barred } from './Barred.tsx';
export { select, selectionIn, type Selection } from './cursor.ts';
export { commandKey, confirm, Dialog, useClose, type DialogKey } from './Dialog.tsx';
export { Diff } from './Diff.tsx';
export { Form, type Changed, type Field, type Values } from './Form.tsx';
export { List } from './List.tsx';
export { Markdown, plainText } from './Markdown.tsx';
export { Menu, type Choice, type MenuAction } from './Menu.tsx';
export { Fill, InRoom, isBoxed, isNarrow, isShort, Pane, useRoom } from './Pane.tsx';
export { Panes, type Band } from './Panes.tsx';
export { Hint } from './Parts.tsx';
export { Reader } from './Reader.tsx';
export { Headed, Rows, Section } from './Rows.tsx';
export { heightOf } from './rows/layout.ts';
export { cell, fact, quote, type Cell, type Row } from './rows/row.ts';
export { Scroll } from './Scroll.tsx';
export { Paragraph, Text } from './Text.tsx';
export { TextInput } from './TextInput.tsx';
