import { basename } from 'node:path';
import { ADAPTERS, CLIENTS } from '../../clients/adapters.ts';
import { Refusal } from '../../platform/errors.ts';
import { PANE_FORMAT, parsePane, type Pane } from '../../platform/tmux-pane.ts';
import { listPanes, tmux } from '../../platform/tmux.ts';
import { setSessionEnvironment } from '../../platform/tmux-sessions.ts';
import { launchFolder } from '../../protocols/launcher.ts';
import { agentKey } from '../../protocols/names.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { exclusively } from '../exclusively.ts';
import { readLineups } from './lineup.ts';

// A team's tmux session: one window with the console beside the agents, and one out of sight for the
// recorder. Each pane that we start carries a mark, so tmux itself says what runs, and no list can go stale.

export const CONSOLE = 'console';
export const RECORDER = 'recorder';

export function agentPart(name: string): string {
  return `agent ${agentKey(name)}`;
}

export interface TeamPane extends Pane {
  readonly team: string;
  /** CONSOLE, RECORDER or an `agentPart`. */
  readonly part: string;
}

export function markOf({ root, team }: Team, part: string): string {
  return [basename(launchFolder(root)), team, part].join('/');
}

/** The panes that `up` has started for this project, dead ones too, on whichever server they are. */
export async function projectPanes(root: string): Promise<TeamPane[]> {
  const [latest] = readLineups(root);
  // A server that does not answer has no panes: it is gone after every reboot.
  const panes = latest ? await listPanes(latest.socket).catch(() => []) : [];
  return panes.flatMap((pane) => {
    const [project, team = '', part = ''] = pane.mark.split('/');
    return project === basename(launchFolder(root)) ? [{ ...pane, team, part }] : [];
  });
}

/** Runs `action` while nobody else starts or ends the project's panes, so that no agent is started twice. */
export function withPanesOf<Result>(root: string, action: () => Promise<Result>): Promise<Result> {
  return exclusively({ key: `panes-${basename(launchFolder(root))}`, title: "the team's panes" }, action);
}

/** What a pane runs until it is given its program, so that it can be marked and bound first. */
const PLACEHOLDER = ['sleep', '600'];
const PRINT_PANE = ['-d', '-P', '-F', PANE_FORMAT];

function isInherited(variable: string): boolean {
  return (
    /^(POPCORN_AGENT|TMUX|TMUX_PANE|TERM|TERM_PROGRAM\w*|COLUMNS|LINES|PWD|OLDPWD|SHLVL|_)$/.test(variable) ||
    CLIENTS.some((client) => ADAPTERS[client].process.childVariables.test(variable))
  );
}

/** A new session, whose one pane waits for its program. */
async function openSession(team: string): Promise<Pane> {
  const taken = new Set((await listPanes().catch(() => [])).map(({ sessionName }) => sessionName));
  const stem = `popcorn-${team.replace(/[^\p{L}\p{N}_-]/gu, '-')}`;
  let name = stem;
  for (let number = 2; taken.has(name); number += 1) name = `${stem}-${number}`;
  const [columns, rows] = process.stdout.isTTY ? process.stdout.getWindowSize() : [0, 0];
  const size = ['-x', String(Math.max(columns, 200)), '-y', String(Math.max(rows, 50))];
  const option = (...words: string[]): string[] => ['set-option', '-t', `=${name}:`, ...words];
  const row = await tmux(undefined, [
    ['new-session', ...PRINT_PANE, '-s', name, '-n', 'team', ...size, ...PLACEHOLDER],
    // A team goes on while nobody looks, whatever the user's tmux.conf says.
    option('destroy-unattached', 'off'),
    ['set-option', '-s', 'exit-unattached', 'off'],
    // tmux 3.2 ignores the size of a new session. Once this is set, it must follow whoever attaches again.
    ['resize-window', '-t', `=${name}:`, ...size],
    option('-wu', 'window-size'),
    // Whoever came from another session goes back to it when this one ends.
    ...(process.env.TMUX ? [option('detach-on-destroy', 'off')] : []),
  ]);
  return parsePane(row);
}

async function openWindow(beside: Pane, name: string): Promise<Pane> {
  const command = ['new-window', ...PRINT_PANE, '-t', `${beside.session}:`, '-n', name, ...PLACEHOLDER];
  return parsePane(await tmux(beside.socket, [command]));
}

/** More agents than this would each get too few rows in one column. */
const AGENTS_IN_A_COLUMN = 3;
const BORDER = ' #{?pane_active,#[reverse],}#{@popcorn-title}#[default]#{?pane_dead, · ended,} ';

/** The console on the left and the agents in a column; with many agents, a grid. */
async function arrange({ socket, window }: Pane): Promise<void> {
  const panes = (await listPanes(socket)).filter((pane) => pane.window === window);
  const layout = panes.length > AGENTS_IN_A_COLUMN + 1 ? 'tiled' : 'main-vertical';
  await tmux(socket, [
    ['set-option', '-w', '-t', window, 'main-pane-width', '50%'],
    ['set-option', '-w', '-t', window, 'pane-border-status', 'top'],
    ['set-option', '-w', '-t', window, 'pane-border-format', BORDER],
    ['select-layout', '-t', window, layout],
  ]);
}

/** A pane beside `neighbour`, or in a window of its own when there is no room. */
async function openPane(neighbour: Pane, isFirst: boolean): Promise<Pane> {
  const split = ['split-window', ...PRINT_PANE, '-f', '-h', ...(isFirst ? ['-b'] : []), '-t', neighbour.id];
  const pane = await tmux(neighbour.socket, [[...split, ...PLACEHOLDER]]).then(parsePane, () =>
    openWindow(neighbour, 'more'),
  );
  await arrange(pane);
  return pane;
}

/** One team's panes, while they are being started. */
export class TeamLayout {
  readonly #found: readonly TeamPane[];
  /** Any pane of the team's session. */
  readonly #anchor: Pane;
  readonly #panes: Map<string, Pane>;
  readonly #opened: string[] = [];
  /** The first pane of a new session, until a part takes it. */
  #spare: Pane | null;

  private constructor(found: readonly TeamPane[], anchor: Pane) {
    this.#found = found;
    this.#anchor = anchor;
    this.#panes = new Map(found.map((pane) => [pane.part, pane]));
    this.#spare = found.length === 0 ? anchor : null;
    if (this.#spare) this.#opened.push(anchor.id);
  }

  /** Lends `use` the team's session, which is made if there is none. */
  static with<Result>({ root, team }: Team, use: (layout: TeamLayout) => Promise<Result>): Promise<Result> {
    return withPanesOf(root, async () => {
      const found = await projectPanes(root);
      const other = found.find((pane) => pane.team !== team);
      if (other) {
        throw new Refusal(`Team ${other.team} is up in this project. End it first with: popcorn down`);
      }
      const layout = new TeamLayout(found, found[0] ?? (await openSession(team)));
      try {
        // A new pane would otherwise get the variables of whoever started tmux, without the keys exported since.
        await setSessionEnvironment(layout.#anchor, process.env, isInherited);
        return await use(layout);
      } finally {
        await layout.#closeUnused();
      }
    });
  }

  get socket(): string {
    return this.#anchor.socket;
  }

  /** Whether the part was running when we looked. */
  runs(part: string): boolean {
    return this.#found.some((pane) => pane.part === part && !pane.isDead);
  }

  /** The part's pane, alive or dead, or else a new one. */
  async paneFor(part: string): Promise<Pane> {
    const pane = this.#panes.get(part) ?? (await this.#open(part));
    this.#panes.set(part, pane);
    return pane;
  }

  /** After a failure, takes away the panes that never got their program. */
  async #closeUnused(): Promise<void> {
    const panes = await listPanes(this.socket).catch(() => []);
    for (const { id } of panes.filter((pane) => pane.mark === '' && this.#opened.includes(pane.id))) {
      await tmux(this.socket, [['kill-pane', '-t', id]]);
    }
  }

  async #open(part: string): Promise<Pane> {
    const pane = await this.#place(part);
    this.#opened.push(pane.id);
    return pane;
  }

  async #place(part: string): Promise<Pane> {
    if (part === RECORDER) return openWindow(this.#anchor, RECORDER);
    const spare = this.#spare;
    this.#spare = null;
    const [neighbour] = [...this.#panes].flatMap(([other, pane]) => (other === RECORDER ? [] : [pane]));
    return spare ?? (neighbour ? openPane(neighbour, part === CONSOLE) : openWindow(this.#anchor, 'team'));
  }
}
