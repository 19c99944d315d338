import { Box } from 'ink';
import { useEffect, useMemo, useReducer, useState, type ReactElement, type ReactNode } from 'react';
import { boardAt } from '../board/board.ts';
import { DialogContext, OPAQUE } from './components/Dialog.tsx';
import { Footer } from './components/Footer.tsx';
import { Banner, bannerOf, Header } from './components/Header.tsx';
import { InRoom } from './components/Pane.tsx';
import { ThemeContext } from './components/Text.tsx';
import { createUi } from './create-ui.tsx';
import { ScrubBar } from './features/replay/ScrubBar.tsx';
import { Keyboard } from './input/Keyboard.tsx';
import { viewsOf } from './input/keymap.ts';
import type { Press } from './input/keys.ts';
import { FocusContext, Listeners, ListenersContext } from './input/listeners.ts';
import { route } from './input/route.ts';
import { INITIAL_STATE, reduce } from './store.ts';
import type { Size } from './terminal/painter.ts';
import type { Palette } from './terminal/theme.ts';
import { UiContext, useUi, type Setup } from './ui.ts';

/** Stands on the last line of the screen, and covers as much of the panes as its content needs. */
function Sheet({ isShown = true, children }: { isShown?: boolean; children: ReactNode }): ReactElement {
  const { size } = useUi();
  return (
    <Box
      display={isShown ? 'flex' : 'none'}
      position="absolute"
      marginTop={1}
      width={size.columns}
      height={size.rows - 1}
      flexDirection="column"
      justifyContent="flex-end"
    >
      {children}
    </Box>
  );
}

/** Those beneath the top one stay mounted, and so keep what was typed. */
function Dialogs(): ReactElement[] {
  const { state, dispatch } = useUi();
  return state.dialogs.map(({ id, element }) => {
    const isOnTop = id === state.dialogs.at(-1)?.id;
    return (
      <Sheet key={id} isShown={isOnTop}>
        <FocusContext value={isOnTop}>
          <DialogContext value={() => dispatch({ type: 'close', id })}>{element}</DialogContext>
        </FocusContext>
      </Sheet>
    );
  });
}

function Frame(): ReactElement {
  const ui = useUi();
  const { features, state, size, source, isPicture } = ui;
  const view = viewsOf(features).find(({ id }) => id === state.view);
  const objection = bannerOf(ui);
  const player = isPicture ? null : source.player;
  const bars = ['header', objection, player, !isPicture].filter(Boolean).length;
  return (
    <Box flexDirection="column" width={size.columns} height={size.rows}>
      <Header />
      {objection && <Banner objection={objection} />}
      <InRoom width={size.columns} height={Math.max(1, size.rows - bars)}>
        <FocusContext value={state.dialogs.length === 0}>{view && <view.Component />}</FocusContext>
      </InRoom>
      {!isPicture && (
        <Sheet>
          <Box flexDirection="column" backgroundColor={OPAQUE}>
            {player && <ScrubBar player={player} />}
            <Footer />
          </Box>
        </Sheet>
      )}
      <Dialogs />
    </Box>
  );
}

interface Props {
  setup: Setup;
  palette: Palette;
  size: Size;
}

export function App({ setup, palette, size }: Props): ReactElement {
  const { source, host, features } = setup;
  const [state, dispatch] = useReducer(reduce, INITIAL_STATE);
  const [listeners] = useState(() => new Listeners());
  const { files, now } = source;
  const board = useMemo(() => boardAt(files, now), [files, now]);
  useEffect(() => host.showing(board), [host, board]);

  const ui = createUi(setup, { board, size, state, dispatch }, listeners);
  function onPress(press: Press): void {
    dispatch({ type: 'pressed', at: Date.now() });
    route(press, ui, listeners);
  }

  return (
    <ThemeContext value={palette}>
      <ListenersContext value={listeners}>
        <UiContext value={ui}>
          <Frame />
          {features.map(({ Background }, index) => Background && <Background key={index} />)}
          <Keyboard onPress={onPress} />
        </UiContext>
      </ListenersContext>
    </ThemeContext>
  );
}
