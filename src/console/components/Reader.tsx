import type { ReactElement } from 'react';
import { offered } from '../input/keymap.ts';
import { useCommands } from '../input/listeners.ts';
import type { Detail, Subject } from '../subject.ts';
import { useUi } from '../ui.ts';
import { Dialog, useClose } from './Dialog.tsx';
import { Scroll } from './Scroll.tsx';

/** Text to read and scroll. A command's key acts on `subject`, so that one can read and then decide. */
export function Reader({ title, body, subject }: Detail & { subject?: Subject }): ReactElement {
  const ui = useUi();
  const close = useClose();
  useCommands({ detail: close, quit: close, help: close });
  const actions = offered(ui)
    .filter(({ run, writes, isAbout }) => subject && run && (isAbout?.(subject) ?? writes))
    .sort((a, b) => Number(a.view !== undefined) - Number(b.view !== undefined))
    .flatMap(({ id, keys, hint, isAbout }) =>
      keys
        .filter((key) => key !== 'enter')
        .map((key) => ({
          key,
          word: isAbout || id === subject?.need?.remedy.action ? hint : undefined,
          closes: true,
          run: () => ui.perform(id, subject ?? {}),
        })),
    );
  return (
    <Dialog title={title} keys={actions}>
      <Scroll>
        {body}
        {subject &&
          ui.features.map(({ Section }, index) => Section && <Section key={index} subject={subject} />)}
      </Scroll>
    </Dialog>
  );
}
