import { execa } from 'execa';
import { Refusal } from './errors.ts';
import { SECOND } from './time.ts';
import {
  PANE_FORMAT,
  parsePane,
  screenshotOf,
  type Pane,
  type PaneAddress,
  type Screenshot,
} from './tmux-pane.ts';
import { excerpt } from './words.ts';

const TIMEOUT = 10 * SECOND;

/** tmux ends a command at a word that ends in a semicolon. */
function escaped(word: string): string {
  return word.replace(/;$/, '\\;');
}

/** Runs tmux commands as one, so that nothing happens between them. */
export async function tmux(
  socket: string | undefined,
  commands: readonly (readonly string[])[],
  input = '',
): Promise<string> {
  const words = commands.flatMap((command) => [';', ...command.map(escaped)]).slice(1);
  const result = await execa('tmux', ['-u', ...(socket === undefined ? [] : ['-S', socket]), ...words], {
    input,
    reject: false,
    timeout: TIMEOUT,
  });
  if (result.code === 'ENOENT') throw new Refusal('tmux is not installed, or not on the PATH.');
  if (result.failed) {
    throw new Refusal(`tmux ${words[0] ?? ''} failed: ${result.stderr.trim() || 'it did not answer'}.`);
  }
  return result.stdout;
}

export async function listPanes(socket?: string): Promise<Pane[]> {
  const rows = await tmux(socket, [['list-panes', '-a', '-F', PANE_FORMAT]]);
  return rows.split('\n').filter(Boolean).map(parsePane);
}

export async function locatePane({ pane: id, server, socket }: PaneAddress): Promise<Pane> {
  if (!/^%\d+$/.test(id)) {
    throw new Refusal(
      `${JSON.stringify(excerpt(id, 40))} is not a pane ID. Use one such as %3, from: tmux list-panes -a`,
    );
  }
  const panes = await listPanes(socket);
  const pane = panes.find((each) => each.id === id && (server ?? each.server) === each.server);
  if (pane) return pane;
  throw new Refusal(`tmux has no pane ${id}${server === undefined ? '' : ' from when the agent was bound'}.`);
}

/** `screenshotOf` for an action: it waits longer, and says why there is none. */
export async function capturePane(address: PaneAddress): Promise<Screenshot> {
  const shot = screenshotOf(address, TIMEOUT);
  if (shot) return shot;
  const { id } = await locatePane(address);
  throw new Refusal(`tmux did not show pane ${id}.`);
}

/** Sends keys by their tmux names. The caller has looked at what they will reach. */
export async function pressKeys({ id, socket }: Pane, ...keys: string[]): Promise<void> {
  await tmux(socket, [['send-keys', '-t', id, ...keys]]);
}

/** A paste, because `send-keys -l` drops a semicolon at the end. */
export async function paste({ id, socket }: Pane, text: string): Promise<void> {
  const buffer = `popcorn-${process.pid}-${id}`;
  const commands = [
    ['load-buffer', '-b', buffer, '-'],
    ['paste-buffer', '-p', '-r', '-d', '-b', buffer, '-t', id],
  ];
  await tmux(socket, commands, text);
}

/** Whether this process runs in a pane of the server at `socket`. */
export function isInsideTmux(socket: string): boolean {
  return process.env.TMUX?.split(',')[0] === socket;
}

export function isOwnPane({ id, socket }: Pane): boolean {
  return id === process.env.TMUX_PANE && isInsideTmux(socket);
}

export async function showPane(address: PaneAddress): Promise<void> {
  const { id, socket } = await locatePane(address);
  await tmux(socket, [
    ['select-window', '-t', id],
    ['select-pane', '-t', id],
  ]);
  // Only a pane in another session needs this, and it fails where no client is attached.
  if (isInsideTmux(socket)) await tmux(socket, [['switch-client', '-t', id]]).catch(() => undefined);
}
