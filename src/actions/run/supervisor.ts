import type { Agent } from '../../board/agents.ts';
import { boardAt, findAgent, type Board } from '../../board/board.ts';
import { LiveProject } from '../../board/live.ts';
import { loadConfig } from '../../platform/config.ts';
import { sum } from '../../platform/lists.ts';
import { delay, duration, isoMillis, SECOND } from '../../platform/time.ts';
import { LEAD, sameAgent } from '../../protocols/names.ts';
import { changeTeam } from '../../protocols/pairing/operations/team-write.ts';
import { readAutoMode } from '../../protocols/pairing/auto-mode.ts';
import { readBranch } from '../../protocols/pairing/own-branch.ts';
import { isPlanDone, lastReviewOf } from '../../protocols/pairing/rules/run.ts';
import { isFinished } from '../../protocols/pairing/rules/tasks.ts';
import type { Session } from '../../protocols/pairing/session.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { keepMoving } from '../auto.ts';
import { commitRequest } from '../commit-approved.ts';
import { applyRemedy, endReviewer, isAttachedTo, isUp, endOfScreen } from './clients.ts';
import { closeLastReview, openLastReview } from './last-review.ts';
import { failed, needsYou, STOPPED, type Ending, type Run } from './record.ts';
import { remedyFor, troubleOf, type Remedy, type Trouble } from './recovery.ts';
import { isAnybodyAtWork, restAllowed, startFault, stuckText } from './stuck.ts';

const LOOK_EVERY = SECOND / 2;
/** A remedy that has changed nothing by then counts as a try that failed. */
const REMEDY_WORKS_WITHIN = 60 * SECOND;
const REMINDER =
  'popcorn: you have given no verdict. Run pair approve "TEXT", or pair advise objection "TEXT".';

interface Case {
  /** Tells one breakdown from the next. */
  readonly key: string;
  readonly remedy: Remedy;
  appliedAt: number | null;
}

export const outOfTime = ({ timeout }: Run): Ending =>
  failed(`It reached its time limit of ${duration(timeout ?? 0)}.`);

const tokensUsed = ({ agents }: Board): number => sum(agents.map(({ tokens }) => tokens ?? 0));

/** Keeps a team at its plan with nobody there. The pair's own turns are the hooks' business. */
export class Supervisor {
  readonly #team: Team;
  readonly #run: Run;
  readonly #live: LiveProject;
  readonly #cases = new Map<string, Case>();
  readonly #tries = new Map<string, { count: number; progress: number }>();
  #activeAt = Date.now();
  #hasStartedReviewer = false;
  #hasRemindedReviewer = false;

  constructor(team: Team, run: Run) {
    this.#team = team;
    this.#run = run;
    const { thresholds, poll } = loadConfig();
    this.#live = new LiveProject({ ...team, thresholds, poll }, () => undefined);
  }

  /** Gives why the run must stop, or else the time that is left once only the ending remains. */
  async untilDone(interruption: AbortSignal): Promise<Ending | { timeLeft: number | null }> {
    const { startedAt, timeout, maxTokens } = this.#run;
    this.#live.refresh();
    this.#live.start();
    let board = boardAt(this.#live.files, Date.now());
    const tokensAtStart = tokensUsed(board);
    let deadline = timeout === null ? Infinity : startedAt + timeout;
    try {
      while (!interruption.aborted) {
        const lookedAt = board.now;
        board = boardAt(this.#live.files, Date.now());
        const { session, now } = board;
        if (session === null) return failed("The team's folder is gone.");
        if (session.pausedAt !== null) deadline += now - lookedAt;
        // Hooks do this too, but a client may die before its hook has.
        await keepMoving(this.#team, { isRetry: true });
        if (session.isClosed || this.#isWorkDone(session)) {
          return { timeLeft: timeout === null ? null : Math.max(0, deadline - now) };
        }
        if (now >= deadline) return outOfTime(this.#run);
        if (maxTokens !== null && tokensUsed(board) - tokensAtStart >= maxTokens) {
          return failed(`It reached its limit of ${maxTokens} tokens.`);
        }
        const ending = await this.#look(board, session);
        if (ending) return ending;
        await delay(LOOK_EVERY);
      }
      return STOPPED;
    } finally {
      this.#live.stop();
    }
  }

  /** Auto pauses on a task that was given up or ended badly, the last one too. */
  #isPlanCommitted(session: Session): boolean {
    return isPlanDone(session) && commitRequest(this.#team) === null && !readAutoMode(this.#team)?.pause;
  }

  #isWorkDone(session: Session): boolean {
    return (
      this.#isPlanCommitted(session) && (!this.#run.hasLastReview || lastReviewOf(session)?.isOver === true)
    );
  }

  async #look(board: Board, session: Session): Promise<Ending | null> {
    const review = lastReviewOf(session);
    const reviewer = review?.isOver === false ? review.reviewer : null;
    const crew = board.agents.filter(
      ({ name, phase }) => sameAgent(name, reviewer) || (session.teammate(name) && phase !== 'shutdown'),
    );
    const mayBeDown = crew.some(({ binding, state }) => binding === null || state === 'exited');
    if (mayBeDown && !(await isUp(this.#team))) return failed('Its panes were ended.');
    if (session.pausedAt !== null) {
      this.#activeAt = board.now;
      return null;
    }
    const fault = await startFault(this.#team, crew, board);
    if (fault !== null) return needsYou(fault);
    if (await this.#advanceReview(board, session)) {
      this.#activeAt = Date.now();
      this.#live.refresh();
      return null;
    }
    for (const agent of crew) {
      const ending = await this.#recover(agent, board, session);
      if (ending) return ending;
    }
    return this.#checkStuck(crew, board);
  }

  /** True when it has done something. */
  async #advanceReview(board: Board, session: Session): Promise<boolean> {
    const review = lastReviewOf(session);
    if (review === null && this.#run.hasLastReview && this.#isPlanCommitted(session)) {
      await openLastReview(this.#team, readBranch(this.#team)?.base ?? 'HEAD');
      return true;
    }
    if (review === null || review.isOver) return false;
    const agent = findAgent(board, review.reviewer);
    const hasRested = agent?.state === 'resting' && agent.reason === 'stopped';
    // Its last request would only end its turn, so an approval does not wait for that.
    if (review.isApproved || (hasRested && review.objections.length > 0)) {
      await endReviewer(this.#team, review.reviewer);
      await closeLastReview(this.#team);
    } else if (agent && !this.#hasStartedReviewer) {
      this.#hasStartedReviewer = true;
      await applyRemedy(this.#team, agent, 'restart');
    } else if (hasRested && !this.#hasRemindedReviewer) {
      this.#hasRemindedReviewer = true;
      await applyRemedy(this.#team, agent, 'retry', REMINDER);
    } else {
      return false;
    }
    return true;
  }

  /** An answered request forgives the errors before it, and a finished task all else. */
  #countTry({ name, tokens }: Agent, { kind }: Trouble, { tasks }: Session): number {
    const finished = tasks.filter(({ status }) => isFinished(status)).length;
    const progress = kind === 'limit' || kind === 'error' ? (tokens ?? 0) : finished;
    const known = this.#tries.get(`${kind} ${name}`);
    const count = known?.progress === progress ? known.count : 0;
    this.#tries.set(`${kind} ${name}`, { count: count + 1, progress });
    return count;
  }

  async #recover(agent: Agent, board: Board, session: Session): Promise<Ending | null> {
    const { name, state, since, binding } = agent;
    const { now } = board;
    const trouble = troubleOf(agent, board);
    // With the plan done, it has only its retro left to give.
    if (trouble === null || (isPlanDone(session) && session.teammate(name))) {
      this.#cases.delete(name);
      return null;
    }
    const key = [
      trouble.kind,
      (state === 'failed' || state === 'asking') && since,
      binding?.launch?.at,
    ].join();
    let known = this.#cases.get(name);
    if (known?.key !== key || now - (known.appliedAt ?? now) > REMEDY_WORKS_WITHIN) {
      const remedy = remedyFor(name, trouble, this.#countTry(agent, trouble, session), now);
      if ('outcome' in remedy) {
        const said = state === 'exited' ? await endOfScreen(this.#team, name) : '';
        return { ...remedy, reason: `${remedy.reason}${said && `\nIts screen ends in: "${said}"`}` };
      }
      known = { key, remedy, appliedAt: null };
      this.#cases.set(name, known);
      const event = { agent: name, text: remedy.text, at: isoMillis(remedy.at) };
      await changeTeam({ ...this.#team, by: LEAD }, {}, (write) => write.event('recovery', event));
    }
    if (known.appliedAt === null && now >= known.remedy.at) {
      known.appliedAt = now;
      await applyRemedy(this.#team, agent, known.remedy.action);
      this.#live.refresh();
    }
    return null;
  }

  async #checkStuck(crew: readonly Agent[], board: Board): Promise<Ending | null> {
    if (this.#cases.size > 0 || isAnybodyAtWork(crew, board)) this.#activeAt = board.now;
    const rest = board.now - this.#activeAt;
    if (rest < restAllowed(board, false)) return null;
    if (rest < restAllowed(board, await isAttachedTo(this.#team))) return null;
    const isUnjudged = board.session !== null && lastReviewOf(board.session)?.isOver === false;
    return needsYou(isUnjudged ? 'The last reviewer gave no verdict.' : stuckText(this.#team, board));
  }
}
