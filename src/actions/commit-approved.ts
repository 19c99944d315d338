import { join } from 'node:path';
import * as z from 'zod/mini';
import { release, tryLock } from '../files/lock.ts';
import { readRecord } from '../files/small-record.ts';
import { problemOf } from '../files/write-failure.ts';
import { Refusal } from '../platform/errors.ts';
import { teamFolder } from '../platform/project.ts';
import { jsonLine } from '../platform/validate.ts';
import { excerpt, linesOf } from '../platform/words.ts';
import { changeTeam, type TeamWrite } from '../protocols/pairing/operations/team-write.ts';
import type { Task } from '../protocols/pairing/rules/tasks.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { isSandboxed } from '../protocols/pairing/verification/requests.ts';
import { hasOwnBranch, worktreeOf } from '../protocols/pairing/worktree.ts';
import { delay, SECOND } from '../platform/time.ts';
import { UNCOMMITTED_MARKER } from '../protocols/pairing/uncommitted.ts';

// On a team's own branch, popcorn commits what was approved. A sandbox may forbid that to the command that
// approves, so it leaves a request, and the hook that follows it commits before the agent's next step.

const requestSchema = z.lazy(() =>
  z.object({ version: z.literal(1), task: z.string(), digest: z.string(), message: z.string() }),
);
type CommitRequest = z.infer<typeof requestSchema>;

const MAX_SUBJECT = 72;
const OTHER_COMMIT_TAKES = 4 * SECOND;

function pathOf(team: string): string {
  return `${teamFolder(team)}/.commit-due.json`;
}

/** The driver's words, under the task's title where their first line is too long for a subject. */
function commitMessage({ id, title }: Task, words: string): string {
  const [first = '', ...rest] = linesOf(words);
  const [subject, body] =
    first.length <= MAX_SUBJECT ? [first, rest.join('\n')] : [excerpt(title ?? id, MAX_SUBJECT), words];
  return `${subject}\n\n${body.trim()}`.trim();
}

export function requestCommit(
  { batch, session }: TeamWrite,
  task: Task,
  words: string,
  digest: string,
): void {
  const request = { version: 1, task: task.id, digest, message: commitMessage(task, words) };
  batch.replace(pathOf(session.team), jsonLine(request));
}

export function commitRequest({ root, team }: Team): CommitRequest | null {
  return readRecord(root, pathOf(team), requestSchema);
}

async function commitExactly(team: Team, { digest, message }: CommitRequest): Promise<string> {
  if (!hasOwnBranch(team)) throw new Refusal('the team has no branch of its own');
  const { codeDigest } = await import('../protocols/pairing/verification/code.ts');
  if (codeDigest(worktreeOf(team)) !== digest) throw new Refusal('its code was changed after the approval');
  return (await import('../protocols/pairing/own-branch.ts')).commitWorktree(team, message);
}

/** Makes the commit that is due, if one is and this process can. */
export async function commitApproved(team: Team): Promise<void> {
  if (commitRequest(team) === null || isSandboxed()) return;
  const lock = join(team.root, teamFolder(team.team), '.committing');
  // The approver's hook must not answer before a waiter that got here first has finished.
  const deadline = Date.now() + OTHER_COMMIT_TAKES;
  while (!tryLock(lock)) {
    if (Date.now() > deadline) return;
    await delay(50);
  }
  try {
    const request = commitRequest(team);
    if (request === null) return;
    const result = await commitExactly(team, request).then(
      (commit) => ({ commit }),
      (error: unknown) => ({ failure: problemOf(error) }),
    );
    await changeTeam(team, { evenIfClosed: true }, (write) => {
      write.batch.remove(pathOf(team.team));
      if ('commit' in result) write.batch.remove(write.path(UNCOMMITTED_MARKER));
      write.event('commit', { task: request.task, ...result });
    });
  } finally {
    release(lock);
  }
}
