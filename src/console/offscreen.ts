import type { Moment } from '../recording/moments.ts';
import { Player } from '../recording/player.ts';
import type { Recording } from '../recording/recording.ts';
import { defaultConfig } from '../platform/config.ts';
import type { Size } from './terminal/painter.ts';
import { App, type Host } from './app.ts';
import { Renderer, type Appearance } from './renderer.tsx';
import { ReplaySource } from './source.ts';

/** A host with no terminal behind it. */
export function offscreenHost(size: Size): Host {
  const nothing = (): void => undefined;
  return {
    size,
    invalidate: nothing,
    repaint: nothing,
    send: nothing,
    quit: nothing,
    edit: () => Promise.resolve(),
    suspend: () => Promise.resolve(),
  };
}

/** Draws a recording at any moment, just as `popcorn replay` would. */
export function replayDrawer(
  recording: Recording,
  moments: readonly Moment[],
  size: Size,
  appearance: Appearance,
): (t: number) => string {
  const player = Object.assign(new Player(recording), { moments });
  const app = new App(new ReplaySource(player), offscreenHost(size), defaultConfig(), true);
  const renderer = new Renderer(appearance);
  return (t) => {
    player.seek(t);
    return renderer.frame(app);
  };
}
