import { keepMoving } from '../../actions/auto.ts';
import { ADAPTERS } from '../../clients/adapters.ts';
import { currentState } from '../../clients/status.ts';
import { exists } from '../../files/read.ts';
import type { Place } from '../../files/reading/load.ts';
import { attempt } from '../../platform/errors.ts';
import { processName } from '../../platform/processes.ts';
import { teamFolder } from '../../platform/project.ts';
import { isoMillis, MINUTE, parseTime, SECOND } from '../../platform/time.ts';
import {
  hasOpenClient,
  readClientSession,
  type ClientSession,
} from '../../protocols/identity/client-sessions.ts';
import { inRole } from '../../protocols/pairing/rules/addressees.ts';
import { inboxFolder } from '../../protocols/messages/messages.ts';
import {
  changeWaking,
  countWake,
  failedNow,
  readWaking,
  wakingFolder,
} from '../../protocols/messages/waking.ts';
import { readSession } from '../../protocols/pairing/operations/team-write.ts';
import { hasState } from '../identity/membership.ts';
import { FolderChanges } from './changes.ts';
import { callersTeam } from '../../protocols/pairing/which-team.ts';
import { agentsFolder, homeOf, isSeparate } from '../../files/home.ts';
import { noteReminder } from '../../protocols/messages/unread.ts';
import { TurnWatch, type Reason } from './turn-watch.ts';
import { agentKey } from '../../protocols/names.ts';
import { readBindings } from '../../protocols/presence/panes.ts';
import { readPresence } from '../../protocols/presence/presence.ts';
import { isPaused } from '../../protocols/pairing/paused.ts';

/** The end of a client's process changes no file, so it is looked for this often. */
const CHECK_EVERY = 2 * SECOND;
/** A waiter may start beside the hook that decides whether its agent may rest. */
const REST_BEGINS_WITHIN = 15 * SECOND;
const FIRST_PROMPT_WITHIN = 2 * MINUTE;
/** While the driver works on, its checkpoints wake the navigator no sooner than this, and no more often than that. */
const CHECKPOINTS_GATHER = 5 * SECOND;
const CHECKPOINTS_APART = MINUTE;

/** Waits on behalf of one agent, for as long as it rests at its prompt and its client lives. */
export class Waiter {
  /** Where the agent came to rest. */
  readonly #home: Place;
  readonly #session: ClientSession;
  readonly #name = processName();
  readonly #changes: FolderChanges;
  readonly #watch = new TurnWatch();
  readonly #startedAt = Date.now();
  #hasRested = false;
  #checkpointsSince: number | null = null;

  constructor(place: Place, session: ClientSession) {
    this.#home = place;
    this.#session = session;
    this.#changes = new FolderChanges(place.root);
  }

  /** Its team may close, or be followed by another, while it rests. */
  get #place(): Place {
    const { root, team } = this.#home;
    if (isSeparate(this.#home)) return this.#home;
    const now = { root, team: callersTeam({ root, checkout: root }, { team, agent: this.#session.agent }) };
    return isSeparate(now) ? { root, team: null } : now;
  }

  /** Takes the place of any earlier waiter, which then ends. */
  begin(): Promise<void> {
    return changeWaking(this.#home, this.#session.agent, () => ({ waiter: this.#name }));
  }

  async end(): Promise<void> {
    this.#changes.close();
    if (this.#isReplaced()) return;
    await changeWaking(this.#home, this.#session.agent, ({ waiter }) =>
      waiter === this.#name ? { waiter: null } : {},
    );
  }

  #isReplaced(): boolean {
    return readWaking(this.#home, this.#session.agent).waiter !== this.#name;
  }

  /** A client runs its waiting hook before it takes the prompt that we started it with. A wake would come before the brief. */
  #awaitsFirstPrompt(): boolean {
    const { agent, client } = this.#session;
    const { wake, launch } = ADAPTERS[client];
    // One that resumes without a prompt has only the wake to begin with.
    if (!wake.runsWaitHook || launch.resumeUnprompted) return false;
    if (readPresence(this.#home, agent)?.turn?.reason !== 'started') return false;
    const launchedAt = parseTime(readBindings(this.#home)[agentKey(agent)]?.launch?.at);
    return launchedAt !== null && Date.now() - launchedAt < FIRST_PROMPT_WITHIN;
  }

  /** After a turn has begun, the next rest has a waiter of its own. One that the human's Esc ends has none. */
  #standing(): 'resting' | 'not yet' | 'over' {
    const { agent, sessionId } = this.#session;
    const session = readClientSession(this.#home, agent);
    if (session?.sessionId !== sessionId || !hasOpenClient(session) || this.#isReplaced()) return 'over';
    if (this.#awaitsFirstPrompt()) return 'not yet';
    const state = currentState(this.#home, agent);
    if (state === 'resting') {
      this.#hasRested = true;
      return 'resting';
    }
    if (this.#hasRested) return state === 'asking' ? 'not yet' : 'over';
    return Date.now() - this.#startedAt < REST_BEGINS_WITHIN ? 'not yet' : 'over';
  }

  pause(timeLimit = CHECK_EVERY): Promise<void> {
    const { team } = this.#place;
    const folders = [homeOf, agentsFolder, inboxFolder, wakingFolder].map((folderOf) => folderOf(this.#home));
    return this.#changes.next(team === null ? folders : [...folders, teamFolder(team)], timeLimit);
  }

  #areCheckpointsRipe({ root, team }: Place): boolean {
    const { agent } = this.#session;
    this.#checkpointsSince ??= Date.now();
    const wokenAt = parseTime(readWaking(this.#home, agent).checkpointsWokenAt) ?? 0;
    const now = Date.now();
    if (now - this.#checkpointsSince >= CHECKPOINTS_GATHER && now - wokenAt >= CHECKPOINTS_APART) return true;
    if (team === null) return false;
    const session = readSession({ root, team });
    const drivers = inRole(session, session.teammate(agent)?.task ?? null, 'driver');
    return drivers.some((driver) => currentState(this.#home, driver) === 'resting');
  }

  #reason(place: Place): Reason | null {
    const { agent } = this.#session;
    const team = place.team !== null && hasState(place, agent) ? { ...place, team: place.team } : null;
    if (team !== null && isPaused(team)) return null;
    const reason = attempt(() => this.#watch.reason({ place, agent, team })) ?? null;
    return reason?.urgency === 'checkpoints' && !this.#areCheckpointsRipe(place) ? null : reason;
  }

  /** Counts a wake, or says on the board why there will be none. */
  async #mayWake(place: Place, reason: Reason): Promise<boolean> {
    const { agent } = this.#session;
    const { urgency } = reason;
    const wake = countWake(place, agent, urgency === 'lead');
    if ('refusal' in wake) {
      if (readWaking(place, agent).failure?.reason !== wake.refusal) await this.fail(wake.refusal);
      return false;
    }
    const now = isoMillis(Date.now());
    await changeWaking(place, agent, ({ checkpointsWokenAt }) => ({
      ...wake.counts,
      wokenAt: now,
      failure: null,
      checkpointsWokenAt: urgency === 'checkpoints' ? now : checkpointsWokenAt,
    }));
    if ('key' in reason && place.team !== null) {
      await noteReminder({ ...place, team: place.team }, agent, reason.key);
    }
    return true;
  }

  fail(reason: string): Promise<void> {
    return changeWaking(this.#home, this.#session.agent, () => failedNow(reason));
  }

  /** True when the agent is to be woken now, and false once there is nothing left to wait for. */
  async untilNeeded(): Promise<boolean> {
    for (;;) {
      if (!exists(this.#home.root, wakingFolder(this.#home))) return false;
      const standing = this.#standing();
      if (standing === 'over') return false;
      if (standing === 'resting') {
        const place = this.#place;
        const { root, team } = place;
        // Whoever ended a task has usually done this. A key in the console or another tool has not.
        if (team !== null) await keepMoving({ root, team }, { isRetry: true }).catch(() => null);
        const reason = this.#reason(place);
        if (reason && (await this.#mayWake(place, reason).catch(() => false))) return true;
      }
      await this.pause(standing === 'resting' && !this.#watch.isNearlyDue ? CHECK_EVERY : 200);
    }
  }

  /** Whether the turn that was asked for begins in time, or the rest ends in some other way. */
  async hasWoken(timeLimit: number): Promise<boolean> {
    const deadline = Date.now() + timeLimit;
    while (Date.now() < deadline) {
      if (this.#standing() === 'over') return true;
      await this.pause();
    }
    return false;
  }
}
