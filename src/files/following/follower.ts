import { dirname } from 'node:path';
import { homeOf } from '../home.ts';
import { TEAM_PATH, virtualWrite, type FileChange } from '../reading/change.ts';
import { belongsToTeam, Selection, tailOf, type FileKind } from '../reading/kind.ts';
import { SESSIONS_FOLDER } from '../../platform/project.ts';
import { MINUTE, SECOND } from '../../platform/time.ts';
import { Tracker } from './tracker.ts';
import { watchTree } from './watcher.ts';

export interface FollowRequest {
  readonly root: string;
  readonly kinds: readonly FileKind[];
  /** The team to show, and the virtual files that are cheap to read. Asked at every sweep. */
  readonly survey: () => { readonly team: string | null; readonly virtual: Readonly<Record<string, string>> };
  /** Whether something happening at this path could change the survey. */
  readonly affectsSurvey: (path: string) => boolean;
  readonly onChanges: (changes: readonly FileChange[]) => void;
  readonly poll?: boolean;
  /** Read more of a long log at the start than its kind asks for. */
  readonly tailBytes?: number;
}

/** Watches can miss things, such as a file made in a brand-new folder, so everything is looked at now and then. */
const SWEEP_EVERY = 10 * SECOND;
const POLL_EVERY = SECOND / 2;
const SETTLE = 100;
/** In a large project, sweeps are spaced so that they take one part in so many of the time. */
const SWEEP_SHARE = { watching: 1000, polling: 20 };
const LONGEST_BETWEEN_SWEEPS = MINUTE;

/** The first two names of a path, such as `docs/billing`. */
function areaOf(path: string): string {
  return path.split('/', 2).join('/');
}

/** Follows every file of some kinds, and reports their changes in batches. */
export class Follower {
  readonly #request: FollowRequest;
  readonly #trackers = new Map<string, { tracker: Tracker; kind: FileKind }>();
  readonly #virtual = new Map<string, string>();
  readonly #dirty = new Set<string>();
  /** The areas in which a followed file has been seen. */
  readonly #areas = new Set<string>();
  #selection: Selection;
  #team: string | null | undefined;
  #home: string | undefined;
  #isPolling: boolean;
  #isRunning = false;
  #sweepTook = 0;
  #stopWatching: (() => void) | undefined;
  #flushing: NodeJS.Immediate | undefined;
  #nextSweep: { at: number; timer: NodeJS.Timeout } | undefined;

  constructor(request: FollowRequest) {
    this.#request = request;
    this.#selection = new Selection(request.kinds, null);
    this.#isPolling = request.poll === true;
  }

  get isPolling(): boolean {
    return this.#isPolling;
  }

  /** Begins to watch. Call `sweep` first to have the present state without waiting for that. */
  start(): void {
    if (this.#team === undefined) this.sweep();
    this.#isRunning = true;
    this.#watch();
    this.#flushSoon();
  }

  stop(): void {
    this.#isRunning = false;
    this.#stopWatching?.();
    clearImmediate(this.#flushing);
    clearTimeout(this.#nextSweep?.timer);
  }

  /** Looks at everything now. */
  sweep(): void {
    const { root, survey, onChanges } = this.#request;
    const started = performance.now();
    const { team, virtual } = survey();
    const home = homeOf({ root, team });
    const changes = team === this.#team && home === this.#home ? [] : this.#turnTo(team, home);
    changes.push(...this.#virtualChanges(virtual));
    for (const path of new Set([...this.#trackers.keys(), ...this.#selection.find(root).keys()])) {
      changes.push(...this.#look(path, true));
    }
    this.#sweepTook = performance.now() - started;
    if (changes.length > 0) onChanges(changes);
  }

  /** Follows another team from now on. Gives the changes that take away what belonged to the last. */
  #turnTo(team: string | null, home: string): FileChange[] {
    this.#team = team;
    this.#home = home;
    this.#selection = new Selection(this.#request.kinds, team, home);
    const removals: FileChange[] = [];
    for (const [path, { kind }] of this.#trackers) {
      const isDropped = belongsToTeam(kind);
      if (!isDropped && this.#selection.match(path)) continue;
      this.#trackers.delete(path);
      if (!isDropped) removals.push({ op: 'remove', path, at: Date.now() });
    }
    if (this.#isRunning) this.#watch();
    return [...removals, virtualWrite(TEAM_PATH, team ?? '')];
  }

  /** Reports virtual files that are read elsewhere, if their text is new. */
  supply(virtual: Readonly<Record<string, string>>): void {
    const changes = this.#virtualChanges(virtual);
    if (changes.length > 0) this.#request.onChanges(changes);
  }

  #virtualChanges(virtual: Readonly<Record<string, string>>): FileChange[] {
    return Object.entries(virtual).flatMap(([path, text]) => {
      if (this.#virtual.get(path) === text) return [];
      this.#virtual.set(path, text);
      return [virtualWrite(path, text)];
    });
  }

  #look(path: string, thorough: boolean): FileChange[] {
    const { root, tailBytes } = this.#request;
    const known = this.#trackers.get(path);
    const kind = known?.kind ?? this.#selection.match(path)?.kind;
    if (!kind || (!known && kind.isIn?.(root, dirname(path)) === false)) return [];
    const tracker = known?.tracker ?? new Tracker(root, path, tailOf(kind, tailBytes));
    const changes = tracker.look(thorough);
    if (tracker.exists) this.#trackers.set(path, { tracker, kind });
    else this.#trackers.delete(path);
    if (tracker.hasMore) this.#markDirty(path);
    if (!known && tracker.exists) this.#watchAreaOf(path);
    return changes;
  }

  /** The user's own folders can be thousands, as in docs/. One is watched only once it holds a followed file. */
  #isWatchedArea(path: string): boolean {
    const area = areaOf(path);
    return path.startsWith(SESSIONS_FOLDER) || this.#areas.has(area) || this.#selection.namesFolder(area);
  }

  #watchAreaOf(path: string): void {
    if (this.#isWatchedArea(path)) return;
    this.#areas.add(areaOf(path));
    if (this.#isRunning) this.#watch();
  }

  #watch(): void {
    this.#stopWatching?.();
    this.#sweepWithin(this.#isPolling ? POLL_EVERY : SWEEP_EVERY);
    if (this.#isPolling) return;
    const { root, affectsSurvey } = this.#request;
    this.#stopWatching = watchTree({
      root,
      wants: (path) =>
        this.#selection.match(path) !== null ||
        (this.#isWatchedArea(path) && this.#selection.leadsThrough(path)),
      onPath: (path) => {
        if (this.#selection.match(path)) this.#markDirty(path);
        else if (affectsSurvey(path)) this.#sweepWithin(0);
        else if (this.#selection.leadsThrough(path)) this.#sweepWithin(SETTLE);
      },
      onReady: () => this.#sweepWithin(0),
      onUnusable: () => {
        this.#isPolling = true;
        if (this.#isRunning) this.#watch();
      },
    });
  }

  #markDirty(path: string): void {
    this.#dirty.add(path);
    this.#flushSoon();
  }

  #flushSoon(): void {
    if (!this.#isRunning) return;
    this.#flushing ??= setImmediate(() => {
      this.#flushing = undefined;
      const paths = [...this.#dirty];
      this.#dirty.clear();
      const changes = paths.flatMap((path) => this.#look(path, false));
      if (changes.length > 0) this.#request.onChanges(changes);
    });
  }

  #sweepWithin(wait: number): void {
    const at = performance.now() + wait;
    if (!this.#isRunning || (this.#nextSweep && this.#nextSweep.at <= at)) return;
    clearTimeout(this.#nextSweep?.timer);
    const timer = setTimeout(() => {
      this.#nextSweep = undefined;
      this.sweep();
      // A sweep that an event asked for is repeated once, when the watches on new folders are in place.
      this.#sweepWithin(wait <= SETTLE ? POLL_EVERY : this.#timeBetweenSweeps());
    }, wait);
    this.#nextSweep = { at, timer };
  }

  #timeBetweenSweeps(): number {
    const least = this.#isPolling ? POLL_EVERY : SWEEP_EVERY;
    const share = SWEEP_SHARE[this.#isPolling ? 'polling' : 'watching'];
    return Math.max(least, Math.min(this.#sweepTook * share, LONGEST_BETWEEN_SWEEPS));
  }
}
