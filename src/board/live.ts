import { sessionOf } from '../protocols/pairing/session.ts';
import { affectsTeams } from '../protocols/pairing/teams.ts';
import { teamToShow } from '../protocols/pairing/which-team.ts';
import type { Thresholds } from '../platform/config.ts';
import { Follower } from '../files/following/follower.ts';
import type { FileChange } from '../files/reading/change.ts';
import { noFiles, readChanges, type Files } from '../files/reading/files.ts';
import { SECOND } from '../platform/time.ts';
import { isProbed, Prober } from './prober.ts';
import { agentTeamFile, BOARD_KINDS, virtualFiles } from './sources.ts';

export interface LiveOptions {
  readonly root: string;
  /** The worktree from which it is looked at, if not the main one. */
  readonly checkout?: string;
  /** Null follows whichever team works there. */
  readonly team: string | null;
  readonly thresholds: Thresholds;
  readonly poll?: boolean;
  readonly tailBytes?: number;
}

/** Agent Teams' files lie outside the project, where nothing is watched. */
const AGENT_TEAM_EVERY = 2 * SECOND;
/** What no event tells of is on the board within 3 seconds. */
const PROBE_EVERY = 1.5 * SECOND;

/** A project's files, kept up to date. */
export class LiveProject {
  files: Files = noFiles(BOARD_KINDS);
  readonly #root: string;
  readonly #follower: Follower;
  #team: string | null;
  readonly #prober: Prober;
  readonly #onChanges: (changes: readonly FileChange[]) => void;
  #agentTeamTimer: NodeJS.Timeout | undefined;
  #probeTimer: NodeJS.Timeout | undefined;

  constructor(
    { root, checkout = root, team, thresholds, poll, tailBytes }: LiveOptions,
    onChanges: (changes: readonly FileChange[]) => void,
  ) {
    this.#root = root;
    this.#team = team;
    this.#prober = new Prober(root);
    this.#onChanges = onChanges;
    this.#follower = new Follower({
      root,
      kinds: BOARD_KINDS,
      poll,
      tailBytes,
      affectsSurvey: affectsTeams,
      survey: () => {
        const shown = this.#team ?? teamToShow({ root, checkout });
        return { team: shown, virtual: virtualFiles({ root, team: shown }, thresholds) };
      },
      onChanges: (changes) => {
        const before = this.files;
        this.files = readChanges(before, changes);
        onChanges(isProbed(before, this.files) ? [...changes, ...this.#probe()] : changes);
      },
    });
  }

  #probe(): FileChange[] {
    const changes = this.#prober.look(this.files);
    if (changes.length > 0) this.files = readChanges(this.files, changes);
    return changes;
  }

  #reportProbe(): void {
    const changes = this.#probe();
    if (changes.length > 0) this.#onChanges(changes);
  }

  get isPolling(): boolean {
    return this.#follower.isPolling;
  }

  /** Looks at everything now, without waiting to be told of a change. */
  refresh(): void {
    this.#follower.sweep();
    this.#reportProbe();
  }

  start(): void {
    this.#follower.start();
    this.#probeTimer = setInterval(() => this.#reportProbe(), PROBE_EVERY);
    this.#agentTeamTimer = setInterval(() => {
      if (sessionOf(this.files)?.mode === 'team') {
        this.#follower.supply(agentTeamFile({ root: this.#root, team: this.files.team }));
      }
    }, AGENT_TEAM_EVERY);
  }

  stop(): void {
    this.#follower.stop();
    clearInterval(this.#agentTeamTimer);
    clearInterval(this.#probeTimer);
  }

  /** Reports virtual files that are read elsewhere, if their text is new. */
  supply(virtual: Readonly<Record<string, string>>): void {
    this.#follower.supply(virtual);
  }

  show(team: string | null): void {
    this.#team = team;
    this.refresh();
  }
}
