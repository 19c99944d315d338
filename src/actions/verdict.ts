import { Refusal } from '../platform/errors.ts';
import { uncommittedWithin } from '../platform/git-status.ts';
import { delay } from '../platform/time.ts';
import { Code } from '../protocols/code/code.ts';
import { loadJournal } from '../protocols/code/files.ts';
import { showUnseen, type Showing } from '../protocols/code/operations/show.ts';
import { approvable, recheck, submitTask, writeApproval } from '../protocols/pairing/operations/review.ts';
import { COMPLETION_ACCESS } from '../protocols/pairing/operations/completion.ts';
import { changeTeam, readSession, type Actor } from '../protocols/pairing/operations/team-write.ts';
import { submittedNotes } from '../protocols/pairing/rules/review.ts';
import type { Task } from '../protocols/pairing/rules/tasks.ts';
import { verificationState } from '../protocols/pairing/rules/verification.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { codeDigest } from '../protocols/pairing/verification/code.ts';
import { checksRequest, isSandboxed, startDueChecks } from '../protocols/pairing/verification/requests.ts';
import { hasOwnBranch, worktreeOf } from '../protocols/pairing/worktree.ts';
import { requestCommit } from './commit-approved.ts';

// A submission and its approval, each tied to the code as it stands.

/** Quick checks are worth waiting for, since a failure then costs no further request. */
async function awaitChecks(team: Team, timeout: number): Promise<void> {
  if (isSandboxed()) return;
  startDueChecks(team);
  const deadline = Date.now() + timeout;
  while (checksRequest(team) !== null && Date.now() < deadline) await delay(50);
}

export async function submit(actor: Actor, agent: string, note: string, timeout: number): Promise<Task> {
  const task = await submitTask(actor, agent, note, codeDigest(worktreeOf(actor)));
  await awaitChecks(actor, timeout);
  return task;
}

/** The navigator has yet to see some of the code. Showing it in the refusal saves the request that would fetch it. */
export class UnseenRefusal extends Refusal {
  readonly showing: Showing;

  constructor(task: string, showing: Showing) {
    super(`${task} has changes that you have not seen, so it is not approved. Read them, and decide again:`);
    this.showing = showing;
  }
}

async function checkPasses(actor: Actor, agent: string, timeout: number): Promise<void> {
  const session = readSession(actor);
  const { task, review } = approvable(session, agent);
  const passes = (): boolean => {
    const { verification } = readSession(actor);
    return verification === null || verificationState(verification) === 'passed';
  };
  if (review.checks?.state !== 'running' && passes()) return;
  if (checksRequest(actor) === null) await recheck(actor, task.id);
  await awaitChecks(actor, timeout);
  approvable(readSession(actor), agent);
  if (checksRequest(actor) === null && passes()) return;
  throw new Refusal(
    `The checks have yet to pass on ${task.id} as it stands. You are told when they have run.`,
  );
}

export interface Approved {
  readonly task: Task;
  readonly commit: string | null;
  /** The task's files that no commit holds. On the team's own branch, popcorn commits them. */
  readonly uncommitted: readonly string[];
}

/** Completes the task, if its code is what the agent was shown and what the checks passed on. */
export async function approve(actor: Actor, agent: string, note: string, timeout: number): Promise<Approved> {
  const folder = worktreeOf(actor);
  const { task, review } = approvable(readSession(actor), agent);
  const digest = codeDigest(folder);
  const isOwnWork = review.submission.agent === agent;
  const showing = await showUnseen(actor, agent, task.id, { command: 'pair diff' });
  if (showing.diff !== '' && !isOwnWork) throw new UnseenRefusal(task.id, showing);
  if (!showing.isComplete && digest !== review.digest) {
    throw new Refusal(
      `${task.id} has changed since it was submitted. Ask ${task.driver ?? ''} to submit it again.`,
    );
  }
  await checkPasses(actor, agent, timeout);

  const changed = new Code(loadJournal(actor), null).task(task.id);
  const files = changed?.diff.files.map(({ path }) => path) ?? [];
  const isOwnBranch = hasOwnBranch(actor);
  const state = uncommittedWithin(folder, isOwnBranch ? ['.'] : []);
  const uncommitted = (isOwnBranch ? state?.paths : (changed?.uncommitted ?? state?.paths)) ?? [];
  const commit =
    uncommitted.length === 0 && /^[0-9a-f]+$/.test(state?.head ?? '') ? (state?.head ?? null) : null;
  return changeTeam(actor, COMPLETION_ACCESS, (write) => {
    if (codeDigest(folder) !== digest) {
      throw new Refusal(`${task.id} is being changed, so it is not approved.`);
    }
    const approved = writeApproval(write, { ...actor, checkout: folder }, { agent, note, commit, files });
    if (isOwnBranch && uncommitted.length > 0) {
      requestCommit(write, approved.task, submittedNotes(approved.review), digest);
    }
    return { task: approved.task, commit, uncommitted };
  });
}
