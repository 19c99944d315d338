import { Box } from 'ink';
import { use, useLayoutEffect, useState, type ReactElement } from 'react';
import { SECOND } from '../../platform/time.ts';
import { aptCommands, usedViews } from '../input/keymap.ts';
import { ListenersContext } from '../input/listeners.ts';
import { HOME } from '../store.ts';
import { useUi, type Ui } from '../ui.ts';
import { Parts, type Part } from './Parts.tsx';
import { Paragraph } from './Text.tsx';

const MESSAGE_STAYS = 8 * SECOND;

/** The last action's result while it is fresh, whole however long it is. Otherwise these keys. */
export function KeyLine({ parts }: { parts: readonly (Part | false | null)[] }): ReactElement {
  const { state, size, source } = useUi();
  const { message } = state;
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
    const isHandled = (id: string): boolean => listeners.handlerOf(id) !== undefined;
    const ids = aptCommands(ui, listeners.subject, isHandled).map(({ id }) => id);
    // eslint-disable-next-line react-hooks/set-state-in-effect -- it waits for the panes to be drawn
    if (ids.join() !== apt) setApt(ids.join());
  });
  return apt.split(',');
}

/** What the footer keeps for the keys of a view, and about what the name of another view takes. */
const FOR_ACTIONS = 30;
const FOR_A_VIEW = 11;

/** As many views by name as there is room for, and the keys of the rest. */
function viewParts(ui: Ui): Part[] {
  const { board, state, size } = ui;
  const parts = usedViews(ui).flatMap(({ id, name }): Part | [] => {
    const key = ui.keyOf(`view-${id}`);
    const text = id === HOME && !board.session ? 'Board' : name;
    return key === null ? [] : { key, text, tone: id === state.view ? 'strong' : undefined, priority: 2 };
  });
  const room = Math.floor((size.columns - FOR_ACTIONS) / FOR_A_VIEW);
  if (parts.length <= Math.max(1, room)) return parts.length > 1 ? parts : [];
  const named = parts.slice(0, Math.max(0, room - 1));
  const keys = parts.slice(named.length).map((part) => part.key ?? '');
  const key = keys.length > 3 ? `${keys[0] ?? ''}-${keys.at(-1) ?? ''}` : keys.join(',');
  return [...named, { key, text: named.length > 0 ? 'more' : 'views', priority: 2 }];
}

export function Footer(): ReactElement {
  const ui = useUi();
  const keyed = (id: string, text: string | undefined, priority: number): Part | null => {
    const key = ui.keyOf(id);
    return key === null || text === undefined ? null : { key, text, priority };
  };
  const actions = useAptCommands(ui).map((id, index) =>
    keyed(id, ui.commands.find((command) => command.id === id)?.hint, index + 2),
  );
  const always = [keyed('palette', 'commands', 21), keyed('help', 'help', 0), keyed('quit', 'quit', 20)];
  return <KeyLine parts={ui.state.dialogs.length > 0 ? [] : [...viewParts(ui), ...actions, ...always]} />;
}
