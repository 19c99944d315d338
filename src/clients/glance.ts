import { spawnSync } from 'node:child_process';
import { PANE_FORMAT, parsePane, type PaneAddress } from '../platform/tmux-pane.ts';
import type { Screenshot } from '../platform/tmux.ts';
import { SECOND } from '../platform/time.ts';
import { readScreen, type ScreenReading } from './screen.ts';

/**
 * Reads a pane's screen and waits for it, as the rest of a board's sources are read. Null when tmux
 * does not have that pane, or does not answer at once.
 */
export function screenshotOf({ pane: id, server, socket }: PaneAddress): Screenshot | null {
  if (!/^%\d+$/.test(id)) return null;
  const commands = [
    'display-message',
    '-p',
    '-t',
    id,
    PANE_FORMAT,
    ';',
    'capture-pane',
    '-p',
    '-e',
    '-t',
    id,
  ];
  const { status, stdout } = spawnSync('tmux', ['-u', ...(socket ? ['-S', socket] : []), ...commands], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: SECOND / 2,
    killSignal: 'SIGKILL',
  });
  if (status !== 0) return null;
  const [first = '', ...rows] = stdout.split('\n');
  const pane = parsePane(first);
  return pane.id === id && (server ?? pane.server) === pane.server ? { rows, pane } : null;
}

export function glanceAt(address: PaneAddress): ScreenReading | null {
  const shot = screenshotOf(address);
  return shot && readScreen(shot);
}
