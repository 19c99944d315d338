import { Box } from 'ink';
import { useEffect, useMemo, useReducer, useState, type ReactElement } from 'react';
import { boardAt } from '../board/board.ts';
import { DialogContext } from './components/Dialog.tsx';
import { Footer } from './components/Footer.tsx';
import { Banner, Header } from './components/Header.tsx';
import { ThemeContext } from './components/Text.tsx';
import { createUi } from './create-ui.tsx';
import { ScrubBar } from './features/replay/ScrubBar.tsx';
import { Keyboard } from './input/Keyboard.tsx';
import type { Press } from './input/keys.ts';
import { FocusContext, Listeners, ListenersContext } from './input/listeners.ts';
import { route } from './input/route.ts';
import { INITIAL_STATE, reduce } from './store.ts';
import type { Size } from './terminal/painter.ts';
import type { Palette } from './terminal/theme.ts';
import { UiContext, useUi, type Setup } from './ui.ts';

/** Over the lower part of the screen. Those beneath the top one stay mounted, and so keep what was typed. */
function Dialogs(): ReactElement[] {
  const { state, dispatch, size } = useUi();
  return state.dialogs.map(({ id, element }) => {
    const isOnTop = id === state.dialogs.at(-1)?.id;
    return (
      <Box
        key={id}
        display={isOnTop ? 'flex' : 'none'}
        position="absolute"
        marginTop={1}
        width={size.columns}
        height={size.rows - 1}
        flexDirection="column"
        justifyContent="flex-end"
      >
        <FocusContext value={isOnTop}>
          <DialogContext value={() => dispatch({ type: 'close', id })}>{element}</DialogContext>
        </FocusContext>
      </Box>
    );
  });
}

interface Props {
  readonly setup: Setup;
  readonly palette: Palette;
  readonly size: Size;
}

export function App({ setup, palette, size }: Props): ReactElement {
  const { source, host, features, isPicture } = setup;
  const [state, dispatch] = useReducer(reduce, INITIAL_STATE);
  const [listeners] = useState(() => new Listeners());
  const { files, now } = source;
  const board = useMemo(() => boardAt(files, now), [files, now]);
  useEffect(() => host.showing(board), [host, board]);

  const ui = createUi(setup, { board, size, state, dispatch }, listeners);
  const view = features.flatMap(({ views = [] }) => views).find(({ id }) => id === state.view);
  function onPress(press: Press): void {
    dispatch({ type: 'pressed', at: Date.now() });
    ui.attempt(() => route(press, ui, listeners));
  }

  return (
    <ThemeContext value={palette}>
      <ListenersContext value={listeners}>
        <UiContext value={ui}>
          <Box flexDirection="column" width={size.columns} height={size.rows}>
            <Header />
            <Banner />
            <Box flexDirection="column" flexGrow={1} flexBasis={0}>
              <FocusContext value={state.dialogs.length === 0}>{view && <view.Component />}</FocusContext>
            </Box>
            {source.player && !isPicture && <ScrubBar player={source.player} />}
            {!isPicture && <Footer />}
            <Dialogs />
          </Box>
          {features.map(({ Background }, index) => Background && <Background key={index} />)}
          <Keyboard onPress={onPress} />
        </UiContext>
      </ListenersContext>
    </ThemeContext>
  );
}
