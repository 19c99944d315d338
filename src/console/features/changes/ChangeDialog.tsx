import type { ReactElement } from 'react';
import { commandKey, Dialog, Text, useClose } from '../../components/index.ts';
import { useCommands } from '../../input/listeners.ts';
import { sizeOf } from '../../phrases.ts';
import { useUi } from '../../ui.ts';
import { accept, subjectToAccept } from './accept.ts';
import { changeNamed, type ChangeName } from './change.ts';
import { ChangeBody } from './ChangeBody.tsx';
import { useWorkingTree } from './working-tree.ts';

/** One change on the whole screen. Esc leads back to where it was opened. */
export function ChangeDialog({ name }: { name: ChangeName }): ReactElement {
  const ui = useUi();
  const close = useClose();
  const change = changeNamed(ui.board, name);
  useWorkingTree();
  useCommands({ detail: close, quit: close, diff: close });

  const files = change?.diff.files.length ?? 0;
  const acceptable = subjectToAccept(ui.board, name);
  const keys = [
    acceptable !== null &&
      commandKey(ui, 'accept', { word: 'accept', closes: true, run: () => accept(ui, acceptable) }),
    commandKey(ui, 'raise', { word: 'advise' }),
    files > 1 && commandKey(ui, 'next-file', { word: 'next file' }),
    files > 0 && commandKey(ui, 'next-hunk', { word: 'next hunk' }),
    files > 0 && commandKey(ui, 'search', { word: 'search' }),
  ];
  return (
    <Dialog title={change?.title ?? 'Changes'} status={sizeOf(change?.diff)} keys={keys} isFull>
      {change ? <ChangeBody change={change} /> : <Text tone="muted">Its snapshots are gone.</Text>}
    </Dialog>
  );
}
