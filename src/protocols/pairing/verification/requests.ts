import { accessSync, constants, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { holderOf } from '../../../files/lock.ts';
import { readRecord } from '../../../files/small-record.ts';
import { attempt } from '../../../platform/errors.ts';
import { commandPath } from '../../../platform/package.ts';
import { isDead } from '../../../platform/processes.ts';
import { teamFolder } from '../../../platform/project.ts';
import { stateFolder } from '../../../platform/user-folders.ts';
import { jsonLine } from '../../../platform/validate.ts';
import type { TeamWrite } from '../operations/team-write.ts';
import type { Team } from '../teams.ts';

// Checks can take longer than a client waits for a command or a hook, and their result is kept where no
// sandbox can write. So a command only leaves a request, which a worker serves outside.

const requestSchema = z.lazy(() =>
  z.object({
    version: z.literal(1),
    id: z.string(),
    /** The task that is about to begin, when the run is to show how things stood before it. */
    before: z.optional(z.string()),
  }),
);
export type ChecksRequest = z.infer<typeof requestSchema>;

export function checksRequestPath(team: string): string {
  return `${teamFolder(team)}/.checks-due.json`;
}

export function checksLock({ root, team }: Team): string {
  return join(root, teamFolder(team), '.checks-worker');
}

/** Takes the place of any earlier request, and gives the ID that the run's event will carry. */
export function requestChecks({ batch, session, now }: TeamWrite, before?: string): string {
  const id = `${now}-${process.pid}`;
  batch.replace(checksRequestPath(session.team), jsonLine({ version: 1, id, before }));
  return id;
}

export function checksRequest({ root, team }: Team): ChecksRequest | null {
  return readRecord(root, checksRequestPath(team), requestSchema);
}

/** In one step with the run's result, unless a newer request has taken its place. */
export function endRequest({ batch, session }: TeamWrite, { id }: ChecksRequest): void {
  const { team } = session;
  if (checksRequest({ root: batch.root, team })?.id === id) batch.remove(checksRequestPath(team));
}

/** Whether this process is one of an agent's commands inside its client's sandbox. */
export function isSandboxed(): boolean {
  const isReadOnly = attempt(() => (accessSync(stateFolder(), constants.W_OK), false)) ?? true;
  return isReadOnly || /^(bwrap|codex)/.test(attempt(() => readFileSync('/proc/1/comm', 'utf8')) ?? '');
}

/** Starts the worker if checks are due and it is not at work. From a sandbox, the hook that comes next does. */
export function startDueChecks(team: Team): void {
  if (checksRequest(team) === null || isSandboxed()) return;
  const holder = holderOf(checksLock(team));
  if (holder !== null && !isDead(holder.owner)) return;
  const args = [commandPath(), 'verify', '--dir', team.root, '--team', team.team, '--due'];
  process
    .getBuiltinModule('node:child_process')
    .spawn(process.execPath, args, { cwd: team.root, detached: true, stdio: 'ignore' })
    .on('error', () => undefined)
    .unref();
}
