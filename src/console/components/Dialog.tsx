import { Box } from 'ink';
import { createContext, use, type ReactElement, type ReactNode } from 'react';
import { isPresent } from '../../platform/lists.ts';
import { keyLabel } from '../input/keys.ts';
import { useListener } from '../input/listeners.ts';
import type { Subject } from '../subject.ts';
import { useUi, type Ui } from '../ui.ts';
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
  /** The dialog closes first. A key that neither closes nor runs is only named here. */
  readonly closes?: boolean;
  /** What it gives, or throws, is shown as for a command. */
  readonly run?: () => unknown;
}

/** A command as a dialog's key, where it is on offer. Without a subject it is left to a component to carry out. */
export function commandKey(
  ui: Ui,
  id: string,
  own: Omit<DialogKey, 'key'>,
  subject?: Subject,
): DialogKey | false {
  const key = ui.commands.find((command) => command.id === id)?.keys[0];
  return (
    key !== undefined &&
    ui.keyOf(id) !== null && { key, run: subject && (() => ui.perform(id, subject)), ...own }
  );
}

interface Props {
  title: ReactNode;
  status?: ReactNode;
  /** Esc closes it, unless it is among these. */
  keys?: readonly (DialogKey | false | undefined)[];
  /** It takes the whole screen, and not just the height of its content. */
  isFull?: boolean;
  children: ReactNode;
}

const BACK: DialogKey = { key: 'escape', word: 'back', closes: true };

/** A sheet over the panes. While one is open, no key reaches a command. */
export function Dialog({ title, status, keys = [], isFull = false, children }: Props): ReactElement {
  const { size } = useUi();
  const close = useClose();
  const own = keys.filter(isPresent);
  const all = own.some(({ key }) => key === 'escape') ? own : [...own, BACK];
  const handlerOf =
    ({ closes, run }: DialogKey) =>
    (): unknown => {
      if (closes) close();
      return run?.();
    };
  const acting = all.filter(({ closes, run }) => closes === true || run);
  useListener({ keys: Object.fromEntries(acting.map((each) => [each.key, handlerOf(each)])) });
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
export function Notice({ text }: { text: string }): ReactElement {
  return (
    <Dialog title="Not done" keys={[{ key: 'enter', closes: true }]}>
      <Scroll>
        <Paragraph tone="danger">{text.slice(0, 20_000)}</Paragraph>
      </Scroll>
    </Dialog>
  );
}

/** Asks before something that cannot be undone. Only `y` agrees, so that a stray Enter never does. */
export function confirm(ui: Ui, title: string, question: string, onYes: () => unknown): void {
  const keys = [
    { key: 'y', word: 'yes', closes: true, run: onYes },
    { key: 'Y', closes: true, run: onYes },
    { key: 'n', word: 'no', closes: true },
    { key: 'N', closes: true },
  ];
  ui.open(
    <Dialog title={title} keys={keys}>
      <Scroll>
        <Paragraph>{question} (y/n)</Paragraph>
      </Scroll>
    </Dialog>,
  );
}
