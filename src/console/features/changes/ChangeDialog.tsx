import type { ReactElement } from 'react';
import { sizeText } from '../../../protocols/code/diff.ts';
import { Dialog, useClose, type DialogKey } from '../../components/Dialog.tsx';
import { Text } from '../../components/Text.tsx';
import { useCommands } from '../../input/listeners.ts';
import { useUi } from '../../ui.ts';
import { accept, subjectToAccept } from './accept.ts';
import { changeNamed, type ChangeName } from './change.ts';
import { ChangeBody } from './ChangeBody.tsx';
import { useWorkingTree } from './working-tree.ts';

/** One change on the whole screen. Esc leads back to where it was opened. */
export function ChangeDialog({ name }: { readonly name: ChangeName }): ReactElement {
  const ui = useUi();
  const close = useClose();
  const change = changeNamed(ui.board, name);
  useWorkingTree();
  useCommands({ detail: close, quit: close, diff: close });

  function keyFor(id: string, word: string, run?: () => unknown): DialogKey | false {
    const key = ui.commands.find((command) => command.id === id)?.keys[0];
    return key !== undefined && ui.keyOf(id) !== null && { key, word, run };
  }
  const files = change?.diff.files.length ?? 0;
  const acceptable = subjectToAccept(ui.board, name);
  const keys = [
    acceptable !== null &&
      keyFor('accept', 'accept', () => {
        close();
        return accept(ui, acceptable);
      }),
    keyFor('raise', 'advise'),
    files > 1 && keyFor('next-file', 'next file'),
    files > 0 && keyFor('next-hunk', 'next hunk'),
    files > 0 && keyFor('search', 'search'),
  ];
  return (
    <Dialog
      title={change?.title ?? 'Changes'}
      status={change && files > 0 && sizeText(change.diff)}
      keys={keys}
      isFull
    >
      {change ? <ChangeBody change={change} /> : <Text tone="muted">Its snapshots are gone.</Text>}
    </Dialog>
  );
}
