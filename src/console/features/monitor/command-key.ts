import type { DialogKey } from '../../components/Dialog.tsx';
import type { Subject } from '../../subject.ts';
import type { Ui } from '../../ui.ts';

interface Offer {
  readonly id: string;
  readonly word: string;
  readonly subject: Subject;
  /** Closes the dialog first. Without it, whatever the command opens comes on top. */
  readonly close?: () => void;
}

/** One of the console's commands as a dialog's key, where it is on offer. */
export function commandKey(ui: Ui, { id, word, subject, close }: Offer): DialogKey | false {
  const key = ui.commands.find((command) => command.id === id)?.keys[0];
  if (key === undefined || ui.keyOf(id) === null) return false;
  return {
    key,
    word,
    run() {
      close?.();
      ui.perform(id, subject);
    },
  };
}
