import { ADAPTERS, CLIENTS } from '../../clients/adapters.ts';
import { Refusal } from '../../platform/errors.ts';
import { PANE_FORMAT, parsePane, type Pane } from '../../platform/tmux-pane.ts';
import { isOwnPane, listPanes, tmux } from '../../platform/tmux.ts';
import { setSessionEnvironment } from '../../platform/tmux-sessions.ts';
import { agentKey } from '../../protocols/names.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { exclusively } from '../exclusively.ts';
import { readLineup, readLineups } from './lineup.ts';
import { projectKey } from '../../protocols/projects.ts';
import { unique } from '../../platform/lists.ts';
import { shellWord } from '../../platform/words.ts';
import { worktreeOf } from '../../protocols/pairing/worktree.ts';
import { arrange, sessionLook } from './arrange.ts';

// A team's tmux session: the console, the agents, and a window out of sight for each program that works in the
// background. Each pane that we start carries a mark, so tmux itself says what runs, and no list can go stale.

export const CONSOLE = 'console';
export const RECORDER = 'recorder';

const AGENT = 'agent ';

export function agentPart(name: string): string {
  return `${AGENT}${agentKey(name)}`;
}

export interface TeamPane extends Pane {
  readonly team: string;
  /** CONSOLE, an `agentPart`, or one that works in the background, such as RECORDER. */
  readonly part: string;
}

export function markOf(team: Team, part: string): string {
  return [readLineup(team)?.mark ?? projectKey(team.root), team.team, part].join('/');
}

/** The panes that `up` has started for this project's teams, dead ones too, on whichever servers they are. */
export async function projectPanes(root: string): Promise<TeamPane[]> {
  const lineups = readLineups(root);
  // A server that does not answer has no panes: it is gone after every reboot.
  const sockets = unique(lineups.map(({ socket }) => socket));
  const panes = await Promise.all(sockets.map((socket) => listPanes(socket).catch(() => [])));
  return panes.flat().flatMap((pane) => {
    const [project, team = '', part = ''] = pane.mark.split('/');
    const mark = lineups.find((lineup) => lineup.team === team)?.mark ?? projectKey(root);
    return project === mark ? [{ ...pane, team, part }] : [];
  });
}

/** Fits the team's panes to the size that its console's window has now. */
async function arrangeTeam({ root, team }: Team): Promise<void> {
  const panes = (await projectPanes(root)).filter((pane) => pane.team === team);
  const consolePane = panes.find(({ part }) => part === CONSOLE);
  const agents = (readLineup({ root, team })?.agents ?? []).flatMap(({ name }) =>
    panes.filter(({ part }) => part === agentPart(name)).map((pane) => ({ pane, name })),
  );
  // One that the lead has taken to another session stays there.
  if (consolePane) {
    await arrange(
      consolePane,
      agents.filter(({ pane }) => pane.session === consolePane.session),
    );
  }
}

/** The same, for the team whose console this process is. */
export async function arrangeAroundUs(root: string): Promise<void> {
  const own = (await projectPanes(root)).find((pane) => pane.part === CONSOLE && isOwnPane(pane));
  if (own) await withPanesOf(root, () => arrangeTeam({ root, team: own.team }));
}

/** Runs `action` while nobody else starts or ends the project's panes, so that no agent is started twice. */
export function withPanesOf<Result>(root: string, action: () => Promise<Result>): Promise<Result> {
  return exclusively({ key: `panes-${projectKey(root)}`, title: "the team's panes" }, action);
}

/** What a pane runs until it is given its program, so that it can be marked and bound first. */
const PLACEHOLDER = ['sleep', '600'];
const PRINT_PANE = ['-d', '-P', '-F', PANE_FORMAT];

function isInherited(variable: string): boolean {
  return (
    /^(POPCORN_(AGENT|TEAM)|TMUX|TMUX_PANE|TERM|TERM_PROGRAM\w*|COLUMNS|LINES|PWD|OLDPWD|SHLVL|_)$/.test(
      variable,
    ) || CLIENTS.some((client) => ADAPTERS[client].process.childVariables.test(variable))
  );
}

/** That of the terminal in which the team will be seen: ours, or the one that shows the tmux which we run in. */
async function terminalSize(): Promise<number[]> {
  const asked = ['display-message', '-p', '#{client_width} #{client_height}'];
  const [columns = 0, rows = 0] = process.env.TMUX
    ? (await tmux(undefined, [asked]).catch(() => '')).split(' ').map(Number)
    : process.stdout.isTTY
      ? process.stdout.getWindowSize()
      : [];
  // One row is the status line's.
  return columns > 0 && rows > 1 ? [columns, rows - 1] : [200, 50];
}

/** A new session, whose one pane waits for its program. */
async function openSession(team: Team): Promise<Pane> {
  const taken = new Set((await listPanes().catch(() => [])).map(({ sessionName }) => sessionName));
  const stem = `popcorn-${team.team.replace(/[^\p{L}\p{N}_-]/gu, '-')}`;
  let name = stem;
  for (let number = 2; taken.has(name); number += 1) name = `${stem}-${number}`;
  const [columns = 0, rows = 0] = await terminalSize();
  const size = ['-x', String(columns), '-y', String(rows)];
  const option = (...words: string[]): string[] => ['set-option', '-t', `=${name}:`, ...words];
  const row = await tmux(undefined, [
    ['new-session', ...PRINT_PANE, '-s', name, '-n', CONSOLE, ...size, ...PLACEHOLDER],
    // A team goes on while nobody looks, whatever the user's tmux.conf says.
    option('destroy-unattached', 'off'),
    ['set-option', '-s', 'exit-unattached', 'off'],
    // tmux 3.2 ignores the size of a new session. Once this is set, it must follow whoever attaches again.
    ['resize-window', '-t', `=${name}:`, ...size],
    option('-wu', 'window-size'),
    // Whoever came from another session goes back to it when this one ends.
    ...(process.env.TMUX ? [option('detach-on-destroy', 'off')] : []),
    ...sessionLook(team).map((setting) => option(...setting)),
  ]);
  return parsePane(row);
}

/** From here on, so that the numbers which a key reaches are left to the agents. */
const FIRST_BACKGROUND_WINDOW = 90;

async function openWindow({ socket, session }: Pane, part: string): Promise<Pane> {
  let index = '';
  if (part !== CONSOLE && !part.startsWith(AGENT)) {
    const inSession = (await listPanes(socket)).filter((pane) => pane.session === session);
    const next = inSession.map(({ place }) => Number.parseInt(place, 10) + 1);
    index = String(Math.max(FIRST_BACKGROUND_WINDOW, ...next));
  }
  const name = part.replace(AGENT, '');
  const command = ['new-window', ...PRINT_PANE, '-t', `${session}:${index}`, '-n', name, ...PLACEHOLDER];
  return parsePane(await tmux(socket, [command]));
}

/** One team's panes, while they are being started. */
export class TeamLayout {
  readonly #found: readonly TeamPane[];
  /** Any pane of the team's session. */
  readonly #anchor: Pane;
  readonly #panes: Map<string, Pane>;
  readonly #opened: string[] = [];
  /** The first pane of a new session, until the console takes it. */
  #spare: Pane | null;

  private constructor(found: readonly TeamPane[], anchor: Pane) {
    this.#found = found;
    this.#anchor = anchor;
    this.#panes = new Map(found.map((pane) => [pane.part, pane]));
    this.#spare = found.length === 0 ? anchor : null;
    if (this.#spare) this.#opened.push(anchor.id);
  }

  /** Lends `use` the session of the team, which works in `folder`. The session is made if there is none. */
  static with<Result>(
    place: Team & { readonly folder?: string },
    use: (layout: TeamLayout) => Promise<Result>,
  ): Promise<Result> {
    const { root, team, folder = worktreeOf(place) } = place;
    return withPanesOf(root, async () => {
      const panes = await projectPanes(root);
      const other = panes.find(
        (pane) => pane.team !== team && worktreeOf({ root, team: pane.team }) === folder,
      );
      if (other) {
        throw new Refusal(
          `Team ${other.team} is up in ${folder}. Give team ${team} a worktree of its own with --branch NAME, or first run: popcorn down --team ${shellWord(other.team)}`,
        );
      }
      const found = panes.filter((pane) => pane.team === team);
      const layout = new TeamLayout(found, found[0] ?? (await openSession(place)));
      try {
        // A new pane would otherwise get the variables of whoever started tmux, or the team.
        await setSessionEnvironment(layout.#anchor, process.env, isInherited);
        const result = await use(layout);
        // The team runs, however its panes lie.
        if (layout.#opened.length > 0) await arrangeTeam(place).catch(() => undefined);
        return result;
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
    const spare = part === CONSOLE ? this.#spare : null;
    if (spare) this.#spare = null;
    const pane = spare ?? (await openWindow(this.#anchor, part));
    this.#opened.push(pane.id);
    return pane;
  }
}
