import { spawnSync } from 'node:child_process';
import { SECOND } from './time.ts';

// What tmux says of a pane. It is apart from tmux.ts, so that the board can read it without loading execa.

/** A pane is addressed only by its ID: a name or an index may come to mean another pane. */
export interface PaneAddress {
  readonly pane: string;
  /** The server that the ID belongs to, since every server has a pane of that ID sooner or later. */
  readonly server?: string;
  /** Where that server listens. Without it, tmux takes the one that we run in, or else the default. */
  readonly socket?: string;
}

export interface Pane {
  readonly id: string;
  readonly server: string;
  readonly socket: string;
  readonly session: string;
  readonly sessionName: string;
  readonly window: string;
  /** Its window's number and its own, as a user sees them. */
  readonly place: string;
  readonly tty: string;
  /** Of its first process. */
  readonly pid: number;
  /** What we have put in its MARK_OPTION; empty for anybody else's pane. */
  readonly mark: string;
  /** The name of the program in the foreground. */
  readonly command: string;
  readonly isDead: boolean;
  readonly isInMode: boolean;
  /** Its input is switched off, or is copied to other panes. */
  readonly isDiverted: boolean;
  /** Null when the cursor is hidden. */
  readonly cursorRow: number | null;
}

export const MARK_OPTION = '@popcorn';

const FORMATS: Record<keyof Pane, string> = {
  id: '#{pane_id}',
  server: '#{pid}.#{start_time}',
  socket: '#{socket_path}',
  session: '#{session_id}',
  sessionName: '#{session_name}',
  window: '#{window_id}',
  pid: '#{pane_pid}',
  mark: `#{${MARK_OPTION}}`,
  place: '#{window_index}.#{pane_index}',
  tty: '#{pane_tty}',
  isDead: '#{pane_dead}',
  isInMode: '#{?pane_in_mode,1,0}',
  isDiverted: '#{||:#{pane_input_off},#{pane_synchronized}}',
  cursorRow: '#{?cursor_flag,#{cursor_y},}',
  command: '#{pane_current_command}',
};

/** What `-F` is given wherever a command is to print a pane. */
export const PANE_FORMAT = Object.values(FORMATS).join('\t');

export function parsePane(row: string): Pane {
  const values = row.split('\t');
  const field = (name: keyof Pane): string => values[Object.keys(FORMATS).indexOf(name)] ?? '';
  return {
    id: field('id'),
    server: field('server'),
    socket: field('socket'),
    session: field('session'),
    sessionName: field('sessionName'),
    window: field('window'),
    pid: Number(field('pid')),
    mark: field('mark'),
    place: field('place'),
    tty: field('tty'),
    command: field('command'),
    isDead: field('isDead') === '1',
    isInMode: field('isInMode') === '1',
    isDiverted: field('isDiverted') === '1',
    cursorRow: field('cursorRow') === '' ? null : Number(field('cursorRow')),
  };
}

export function addressOf({ id, server, socket }: Pane): Required<PaneAddress> {
  return { pane: id, server, socket };
}

/** What a pane shows at one moment. */
export interface Screenshot {
  readonly pane: Pane;
  /** With their colours, which run on from one row to the next. */
  readonly rows: readonly string[];
}

/** Null when tmux does not have that pane, or does not answer in time. */
export function screenshotOf(
  { pane: id, server, socket }: PaneAddress,
  timeout = SECOND / 2,
): Screenshot | null {
  if (!/^%\d+$/.test(id)) return null;
  const describe = ['display-message', '-p', '-t', id, PANE_FORMAT];
  const capture = ['capture-pane', '-p', '-e', '-t', id];
  const words = ['-u', ...(socket ? ['-S', socket] : []), ...describe, ';', ...capture];
  const { status, stdout } = spawnSync('tmux', words, {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout,
    killSignal: 'SIGKILL',
  });
  if (status !== 0) return null;
  const [first = '', ...rows] = stdout.replace(/\n$/, '').split('\n');
  const pane = parsePane(first);
  return pane.id === id && (server ?? pane.server) === pane.server ? { rows, pane } : null;
}
