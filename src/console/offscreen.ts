import { defaultConfig } from '../platform/config.ts';
import type { Moment } from '../recording/moments.ts';
import { Player } from '../recording/player.ts';
import type { Recording } from '../recording/recording.ts';
import { Canvas, type Appearance } from './Canvas.tsx';
import { FEATURES } from './features/index.ts';
import { commandsOf } from './input/keymap.ts';
import { ReplaySource, type Source } from './source.ts';
import type { Size } from './terminal/painter.ts';
import type { Host, Setup } from './ui.ts';

const nothing = (): void => undefined;
const settled = (): Promise<void> => Promise.resolve();
const NO_TERMINAL: Host = {
  showing: nothing,
  invalidate: nothing,
  repaint: nothing,
  send: nothing,
  quit: nothing,
  edit: settled,
  lend: settled,
  suspend: settled,
};

/** The console with no terminal behind it. */
export function offscreenSetup(source: Source): Setup {
  const commands = commandsOf(FEATURES);
  return {
    source,
    host: NO_TERMINAL,
    config: defaultConfig(),
    features: FEATURES,
    commands,
    isReadOnly: true,
  };
}

/** Draws a recording at any moment, as `popcorn replay` would. As a picture it has no keys and no scrub bar. */
export function replayDrawer(
  recording: Recording,
  moments: readonly Moment[],
  size: Size,
  { isPicture, ...appearance }: Appearance & { readonly isPicture?: boolean },
): (t: number) => string {
  const player = Object.assign(new Player(recording), { moments });
  const canvas = new Canvas({ ...offscreenSetup(new ReplaySource(player)), isPicture }, appearance);
  return (t) => {
    player.seek(t);
    return canvas.draw(size);
  };
}
