import { basename } from 'node:path';
import { loadConfig } from '../../platform/config.ts';
import type { Pane } from '../../platform/tmux-pane.ts';
import { tmux } from '../../platform/tmux.ts';
import type { Team } from '../../protocols/pairing/teams.ts';

// How a team's tmux session looks. The console always has room, and agents sit beside it where they fit.

/** Narrower than this, neither the console nor a client can be read in half of the window. */
const MIN_COLUMNS_TO_SHARE = 120;
/** With fewer, a client's dialogs do not fit its pane. One is for the pane's title. */
const MIN_AGENT_ROWS = 14;

/** How many of `agents` go beside the console. A pair is not split. */
export function roomBeside(columns: number, rows: number, agents: number): number {
  const room = columns < MIN_COLUMNS_TO_SHARE ? 0 : Math.floor(rows / MIN_AGENT_ROWS);
  return room < Math.min(agents, 2) ? 0 : Math.min(room, agents);
}

const IS_CONSOLE = '#{m:*/console,#{@popcorn}}';

/** A format, as it reads for the console's pane, in whichever pane of the session it is shown. */
function ofConsole(format: string): string {
  return `#{W:#{P:#{?${IS_CONSOLE},${format},}}}`;
}

const KEY_BACK = `#{?#{==:#{window_index},${ofConsole('#{window_index}')}},Left,${ofConsole('#{window_index}')}}`;
const IS_AWAY = `#{&&:#{pane_active},#{&&:${ofConsole('1')},#{?${IS_CONSOLE},0,1}}}`;
const BORDER =
  ' #{?pane_active,#[reverse],}#{@popcorn-title}#[default]#{?pane_dead, · ended,}' +
  `#{?${IS_AWAY}, · back to the console: #{prefix} ${KEY_BACK},} `;

function titled(pane: Pane): string[][] {
  return [
    ['set-option', '-w', '-t', pane.id, 'pane-border-status', 'top'],
    ['set-option', '-w', '-t', pane.id, 'pane-border-format', BORDER],
  ];
}

/** Names the team in the status line and in the terminal's title, with the console's count of what needs the lead. */
export function sessionLook({ root, team }: Team): [string, string][] {
  const name = `${basename(root)}/${team}`.replace(/[#%]/g, '$&$&');
  const count = ofConsole('#{?#{m:(*,#{pane_title}},#{s/ .*//:pane_title} ,}');
  const title: [string, string][] = [
    ['set-titles', 'on'],
    ['set-titles-string', `${count}popcorn ${name}`],
  ];
  return [
    ['status-left', `${count}[${name}] `],
    ['status-left-length', '50'],
    ...(loadConfig().notifications.title ? title : []),
  ];
}

async function sizeOfWindow({ socket, id }: Pane): Promise<number[]> {
  const size = await tmux(socket, [['display-message', '-p', '-t', id, '#{window_width} #{window_height}']]);
  return size.split(' ').map(Number);
}

export interface AgentPane {
  readonly pane: Pane;
  /** For its window, when it has one of its own. */
  readonly name: string;
}

/** Puts the first agents beside the console as far as its window has room now, and the others in windows of their own. */
export async function arrange(consolePane: Pane, agents: readonly AgentPane[]): Promise<void> {
  const { socket, id, window, session } = consolePane;
  const [columns = 0, rows = 0] = await sizeOfWindow(consolePane);
  const room = roomBeside(columns, rows, agents.length);
  const even = ['select-layout', '-t', id, 'main-vertical'];
  const leaving = agents.slice(room).filter(({ pane }) => pane.window === window);
  const joins = agents.slice(0, room).flatMap(({ pane }, index) => {
    const after = agents[index - 1]?.pane.id;
    const where = after === undefined ? ['-h', '-t', id] : ['-v', '-t', after];
    return pane.window === window ? [] : [['join-pane', '-d', '-s', pane.id, ...where], even];
  });
  await tmux(socket, [
    ['set-option', '-w', '-t', id, 'main-pane-width', '50%'],
    ...leaving.map(({ pane, name }) => ['break-pane', '-d', '-s', pane.id, '-t', `${session}:`, '-n', name]),
    ...joins,
    ...(leaving.length > 0 ? [even] : []),
    ...[consolePane, ...agents.map(({ pane }) => pane)].flatMap(titled),
  ]);
}
