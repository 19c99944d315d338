import { statSync } from 'node:fs';
import { join } from 'node:path';
import { agentsFolder } from '../files/home.ts';
import type { Thresholds } from '../platform/config.ts';
import { attempt } from '../platform/errors.ts';
import { compareText, unique } from '../platform/lists.ts';
import { teamFolder } from '../platform/project.ts';
import { MINUTE, SECOND } from '../platform/time.ts';
import { readChanges } from '../files/reading/files.ts';
import { openTeams, type Team } from '../protocols/pairing/teams.ts';
import { notedRoots } from '../protocols/projects.ts';
import { boardAt, type Board } from './board.ts';
import { Prober } from './prober.ts';
import { loadProject } from './sources.ts';

// This user's open teams, in every project. They are looked at now and then, since watching each would cost more.

export interface TeamBoard extends Team {
  readonly branch: string | null;
  readonly board: Board;
}

/** While no file changes, only the clock can change a board, and projects come and go more seldom still. */
const THINK_AGAIN_AFTER = 30 * SECOND;
/** What no stamp tells of, such as a change to the code, shows within this time. */
const READ_AGAIN_AFTER = 5 * MINUTE;

/** Changes with whatever an agent, a hook or the lead does to the team. A file that is replaced moves its folder's time. */
function stampOf(team: Team): string {
  const own = ['.', 'events.jsonl', 'LOG.md', 'ADVICE.md', 'agent-state'].map((name) =>
    join(teamFolder(team.team), name),
  );
  const agents = ['presence', 'waking', 'inbox'].map((name) => join(agentsFolder(team), name));
  const timeOf = (path: string): number | undefined =>
    attempt(() => statSync(join(team.root, path), { throwIfNoEntry: false })?.mtimeMs);
  return [...own, ...agents].map(timeOf).join();
}

interface Reading {
  readonly stamp: string;
  readonly until: number;
  readonly board: Board;
  readonly prober: Prober;
}

export class AllTeams {
  readonly #thresholds: Thresholds;
  readonly #root: string;
  #listing: { teams: Team[]; until: number } = { teams: [], until: 0 };
  #readings = new Map<string, Reading>();

  /** `root` is the project at hand, which counts whether or not it has been noted. */
  constructor(root: string, thresholds: Thresholds) {
    this.#root = root;
    this.#thresholds = thresholds;
  }

  #read(team: Team, known: Reading | undefined): Reading {
    const stamp = stampOf(team);
    const now = Date.now();
    if (known?.stamp !== stamp || now >= known.until) {
      const board = boardAt(loadProject(team, this.#thresholds), now);
      return { stamp, until: now + READ_AGAIN_AFTER, board, prober: new Prober(team.root) };
    }
    const { files } = known.board;
    const changes = known.prober.look(files);
    if (changes.length > 0) return { ...known, board: boardAt(readChanges(files, changes), now) };
    return now - known.board.now < THINK_AGAIN_AFTER ? known : { ...known, board: boardAt(files, now) };
  }

  #teams(): Team[] {
    if (Date.now() >= this.#listing.until) {
      const roots = unique([this.#root, ...notedRoots()]).sort(compareText);
      const teams = roots.flatMap((root) =>
        (attempt(() => openTeams(root)) ?? []).map((team) => ({ root, team })),
      );
      this.#listing = { teams, until: Date.now() + THINK_AGAIN_AFTER };
    }
    return this.#listing.teams;
  }

  /** By project and name. A project that is gone, or cannot be read, has none. */
  look(): TeamBoard[] {
    const readings = new Map<string, Reading>();
    const boards = this.#teams().flatMap((team) => {
      const key = join(team.root, teamFolder(team.team));
      const reading = attempt(() => this.#read(team, this.#readings.get(key)));
      if (!reading) return [];
      readings.set(key, reading);
      const { board } = reading;
      if (board.session?.isClosed) return [];
      return { ...team, branch: board.teams.find(({ name }) => name === team.team)?.branch ?? null, board };
    });
    this.#readings = readings;
    return boards;
  }
}
