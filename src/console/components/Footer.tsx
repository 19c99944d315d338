import { Box } from 'ink';
import { use, useLayoutEffect, useState, type ReactElement } from 'react';
import { SECOND } from '../../platform/time.ts';
import { commandsOn, offered } from '../input/keymap.ts';
import { ListenersContext } from '../input/listeners.ts';
import { HOME } from '../store.ts';
import { useUi, type Command, type Ui } from '../ui.ts';
import { isNarrow } from './Pane.tsx';
import { Parts, type Part } from './Parts.tsx';
import { Paragraph } from './Text.tsx';

const MESSAGE_STAYS = 8 * SECOND;

/** The last action's result while it is fresh, whole however long it is. Otherwise these keys. */
export function KeyLine({ parts }: { readonly parts: readonly (Part | false | null)[] }): ReactElement {
  const {
    state: { message },
    size,
    source,
  } = useUi();
  const isFresh = message && (source.player !== null || source.now - message.at < MESSAGE_STAYS);
  return (
    <Box paddingX={1} flexShrink={0} minHeight={1}>
      {isFresh ? (
        <Paragraph tone={message.tone}>{message.text.slice(0, size.columns * 4)}</Paragraph>
      ) : (
        <Parts parts={parts} width={size.columns - 2} />
      )}
    </Box>
  );
}

/** The commands that suit what has the focus. That is known only once the panes have been drawn. */
function useAptCommands(ui: Ui): string[] {
  const listeners = use(ListenersContext);
  const [apt, setApt] = useState('');
  // eslint-disable-next-line react-hooks/exhaustive-deps -- the selection may have changed with any frame
  useLayoutEffect(() => {
    if (ui.state.dialogs.length > 0) return;
    const { subject } = listeners;
    const commands = offered(ui).filter(
      ({ id, hint, run, isAbout, isApt }) =>
        hint &&
        (run ?? listeners.handlerOf(id)) &&
        (isAbout?.(subject) ?? true) &&
        (isApt?.(ui, subject) ?? true),
    );
    const isShadowed = ({ keys: [key = ''], view, run }: Command): boolean =>
      run !== undefined && view === undefined && commandsOn(key, ui, subject)[0]?.view !== undefined;
    const usable = commands.filter((command) => !isShadowed(command));
    const ids = [...usable.filter(({ view, run }) => view ?? !run), ...usable].map(({ id }) => id);
    // eslint-disable-next-line react-hooks/set-state-in-effect -- it waits for the panes to be drawn
    if (ids.join() !== apt) setApt(ids.join());
  });
  return [...new Set(apt.split(','))];
}

export function Footer(): ReactElement {
  const ui = useUi();
  const { board, state, size } = ui;
  const keyed = (id: string, text: string | undefined, priority: number): Part | null => {
    const key = ui.keyOf(id);
    return key === null || text === undefined ? null : { key, text, priority };
  };
  const views = ui.features
    .flatMap((feature) => feature.views ?? [])
    .filter(({ id, isUsed }) => id === state.view || isUsed(board))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .flatMap(({ id, name }, index): Part | [] => {
      const part = keyed(`view-${id}`, id === HOME && !board.session ? 'Board' : name, index < 3 ? 3 : 6);
      return part && id === state.view ? { ...part, tone: 'strong', priority: 1 } : (part ?? []);
    });
  // A side pane has no room for their names, and should still say that there are other views.
  const range = { key: `${views[0]?.key ?? ''}-${views.at(-1)?.key ?? ''}`, text: 'views', priority: 2 };
  const actions = useAptCommands(ui).map((id, index) =>
    keyed(id, ui.commands.find((command) => command.id === id)?.hint, index + 2),
  );
  const ways = isNarrow(size) ? [range] : views;
  return (
    <KeyLine
      parts={
        state.dialogs.length > 0
          ? []
          : [
              ...(views.length > 1 ? ways : []),
              ...actions,
              keyed('palette', 'commands', 21),
              keyed('help', 'help', 0),
              keyed('quit', 'quit', 20),
            ]
      }
    />
  );
}
