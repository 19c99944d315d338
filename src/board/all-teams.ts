import { statSync } from 'node:fs';
import { join } from 'node:path';
import { agentsFolder } from '../files/home.ts';
import type { Files } from '../files/reading/files.ts';
import type { Thresholds } from '../platform/config.ts';
import { attempt } from '../platform/errors.ts';
import { compareText, unique } from '../platform/lists.ts';
import { teamFolder } from '../platform/project.ts';
import { MINUTE } from '../platform/time.ts';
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
  readonly files: Files;
  readonly prober: Prober;
}

export class AllTeams {
  readonly #thresholds: Thresholds;
  readonly #root: string;
  #readings = new Map<string, Reading>();

  /** `root` is the project at hand, which counts whether or not it has been noted. */
  constructor(root: string, thresholds: Thresholds) {
    this.#root = root;
    this.#thresholds = thresholds;
  }

  #read(team: Team, known: Reading | undefined): Reading {
    const stamp = stampOf(team);
    if (known?.stamp === stamp && Date.now() < known.until) {
      const changes = known.prober.look(known.files);
      return changes.length === 0 ? known : { ...known, files: readChanges(known.files, changes) };
    }
    const files = loadProject(team, this.#thresholds);
    return { stamp, until: Date.now() + READ_AGAIN_AFTER, files, prober: new Prober(team.root) };
  }

  /** By project and name. A project that is gone, or cannot be read, has none. */
  look(): TeamBoard[] {
    const roots = unique([this.#root, ...notedRoots()]).sort(compareText);
    const teams = roots.flatMap((root) =>
      (attempt(() => openTeams(root)) ?? []).map((team) => ({ root, team })),
    );
    const readings = new Map<string, Reading>();
    const boards = teams.flatMap((team) => {
      const key = join(team.root, teamFolder(team.team));
      const reading = attempt(() => this.#read(team, this.#readings.get(key)));
      if (!reading) return [];
      readings.set(key, reading);
      const board = boardAt(reading.files, Date.now());
      return { ...team, branch: board.teams.find(({ name }) => name === team.team)?.branch ?? null, board };
    });
    this.#readings = readings;
    return boards;
  }
}
