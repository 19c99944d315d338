import { Box } from 'ink';
import { createContext, use, type ReactElement, type ReactNode } from 'react';
import { isPresent } from '../../platform/lists.ts';
import { keyLabel } from '../input/keys.ts';
import { useListener } from '../input/listeners.ts';
import { useUi } from '../ui.ts';
import { KeyLine } from './Footer.tsx';
import { InRoom, Pane, roomInside } from './Pane.tsx';
import { Scroll } from './Scroll.tsx';
import { Paragraph } from './Text.tsx';

/** Ink paints spaces for a colour that it does not know, which hides the panes and keeps the terminal's own. */
export const OPAQUE = 'terminal';

export const DialogContext = createContext<() => void>(() => undefined);

/** Closes the dialog that the component is in. */
export const useClose = (): (() => void) => use(DialogContext);

export interface DialogKey {
  readonly key: string;
  /** For the footer. A key that has none is not named there. */
  readonly word?: string;
  /** Left out for a key that is only named here. What it gives, or throws, is shown as for a command. */
  readonly run?: () => unknown;
}

interface Props {
  readonly title: ReactNode;
  readonly status?: ReactNode;
  /** Esc closes it, unless it is among these. */
  readonly keys?: readonly (DialogKey | false | undefined)[];
  /** It takes the whole screen, and not just the height of its content. */
  readonly isFull?: boolean;
  readonly children: ReactNode;
}

/** A sheet over the panes. While one is open, no key reaches a command. */
export function Dialog({ title, status, keys = [], isFull = false, children }: Props): ReactElement {
  const { size } = useUi();
  const close = useClose();
  const own = keys.filter(isPresent);
  const all = own.some(({ key }) => key === 'escape')
    ? own
    : [...own, { key: 'escape', word: 'back', run: close }];
  useListener({ keys: Object.fromEntries(all.flatMap(({ key, run }) => (run ? [[key, run]] : []))) });
  const hints = all.map(
    ({ key, word }) =>
      word !== undefined && { key: keyLabel(key), text: word, priority: key === 'escape' ? 0 : 1 },
  );
  return (
    <Box flexDirection="column" flexGrow={isFull ? 1 : 0} backgroundColor={OPAQUE}>
      <InRoom {...roomInside({ width: size.columns, height: size.rows - 2 }, size)}>
        <Pane title={title} status={status}>
          {children}
        </Pane>
      </InRoom>
      <KeyLine parts={hints} />
    </Box>
  );
}

/** Why something was not done. */
export function Notice({ text }: { readonly text: string }): ReactElement {
  return (
    <Dialog title="Not done" keys={[{ key: 'enter', run: useClose() }]}>
      <Scroll>
        <Paragraph tone="danger">{text.slice(0, 20_000)}</Paragraph>
      </Scroll>
    </Dialog>
  );
}

interface ConfirmProps {
  readonly title: string;
  readonly question: string;
  /** What it gives, or throws, is shown as for a command. */
  readonly onYes: () => unknown;
}

/** Asks before something that cannot be undone. Only `y` agrees, so that a stray Enter never does. */
export function Confirm({ title, question, onYes }: ConfirmProps): ReactElement {
  const close = useClose();
  function agree(): unknown {
    close();
    return onYes();
  }
  const keys = [
    { key: 'y', word: 'yes', run: agree },
    { key: 'Y', run: agree },
    { key: 'n', word: 'no', run: close },
    { key: 'N', run: close },
  ];
  return (
    <Dialog title={title} keys={keys}>
      <Scroll>
        <Paragraph>{question} (y/n)</Paragraph>
      </Scroll>
    </Dialog>
  );
}
