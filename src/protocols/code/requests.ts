import { lstatSync } from 'node:fs';
import { join, relative } from 'node:path';
import * as z from 'zod/mini';
import { Batch } from '../../files/batch.ts';
import { exists, namesIn, readText } from '../../files/read.ts';
import { attempt } from '../../platform/errors.ts';
import { findProject } from '../../platform/project.ts';
import { isoMillis, parseTime } from '../../platform/time.ts';
import { jsonLine, parseJson } from '../../platform/validate.ts';
import { boardTaskId } from '../pairing/task-id.ts';
import type { Team } from '../pairing/teams.ts';
import { availabilityIn } from './availability.ts';
import { markSchema, type Mark } from './formats/mark.ts';
import { codeFolder, requestFolder } from './places.ts';
import { startWorker, startWorkerOf } from './worker.ts';

// An agent's command takes no snapshot. It leaves a request, for a worker to serve.

const requestSchema = z.lazy(() =>
  z.object({
    version: z.literal(1),
    at: z.string(),
    marks: z.array(markSchema),
    /** Where the work is going on, relative to the project. Left out by those who only look at it. */
    checkout: z.optional(z.string()),
  }),
);

export interface SnapshotRequest {
  readonly name: string;
  readonly at: number;
  /** When it was made, by the clock that also stamps the project's files. */
  readonly stampedAt: number;
  readonly marks: readonly Mark[];
  readonly checkout: string | null;
}

/** Oldest first. One that cannot be read still asks for a snapshot, and so gets cleared away. */
export function pendingRequests({ root, team }: Team): SnapshotRequest[] {
  const folder = requestFolder(team);
  return namesIn(root, folder)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name): SnapshotRequest[] => {
      const stampedAt = attempt(() => lstatSync(join(root, folder, name)).ctimeMs);
      if (stampedAt === undefined) return [];
      const { value } = parseJson(attempt(() => readText(root, `${folder}/${name}`)) ?? '', requestSchema);
      const at = parseTime(value?.at) ?? Math.floor(stampedAt);
      return [{ name, at, stampedAt, marks: value?.marks ?? [], checkout: value?.checkout ?? null }];
    });
}

export function dropRequests({ root, team }: Team, requests: readonly SnapshotRequest[]): void {
  const batch = new Batch(root);
  for (const { name } of requests) batch.remove(`${requestFolder(team)}/${name}`);
  batch.commit();
}

let requestsMade = 0;

export function writeRequest(team: Team, marks: readonly Mark[], at: number, checkout: string | null): void {
  const { root } = team;
  const batch = new Batch(root);
  const ignoreFile = `${codeFolder(team.team)}/.gitignore`;
  if (!exists(root, ignoreFile)) batch.replace(ignoreFile, '*\n');
  requestsMade += 1;
  const name = `${at}-${process.pid}-${String(requestsMade).padStart(6, '0')}.json`;
  const request = {
    version: 1,
    at: isoMillis(at),
    marks,
    checkout: checkout === null ? undefined : relative(root, checkout),
  };
  batch.replace(`${requestFolder(team.team)}/${name}`, jsonLine(request)).commit();
}

export interface WrittenEvent {
  readonly event: string;
  readonly payload: Readonly<Record<string, unknown>>;
}

function marksFor({ event, payload }: WrittenEvent): Mark[] {
  const field = (name: string): string => (typeof payload[name] === 'string' ? payload[name] : '');
  const ofTask = (reason: Mark['reason']): Mark[] => {
    const task = boardTaskId(field('task'));
    return task === null ? [] : [{ reason, subject: task }];
  };
  const isDriver = field('role') === 'driver';
  switch (event) {
    case 'task_claim':
      return isDriver ? ofTask('start') : [];
    case 'state':
      return isDriver && field('phase') === 'driving' ? ofTask('start') : [];
    case 'checkpoint':
      return [{ reason: 'checkpoint', subject: field('summary') }];
    case 'advice':
      return [{ reason: 'advice', subject: field('id') }];
    case 'resolve':
      return [{ reason: 'answer', subject: field('id') }];
    case 'task_complete':
    case 'task_abandon':
      return ofTask('end');
    default:
      return [];
  }
}

/** These may follow changes that no task made, which a review's diff must hold too. */
const OUTSIDE_TASKS = ['task_revert', 'verification'];

/** The caller's own worktree, when it belongs to this project. */
function callersCheckout(root: string): string | null {
  const project = attempt(() => findProject(root));
  return project?.root === root ? project.checkout : null;
}

/** Follows a committed write to a team, whose events were dated `at`. Never fails. */
export function snapshotAfterWrite(
  actor: Team & { readonly by?: string | null },
  written: readonly WrittenEvent[],
  at: number,
): void {
  const marks = written.flatMap(marksFor);
  if (marks.length === 0 && !written.some(({ event }) => OUTSIDE_TASKS.includes(event))) return;
  // Advice may be raised and answered from anywhere. What the driver says shows where the work is.
  const isDrivers = written.some(
    ({ event, payload }) => ['checkpoint', 'state', 'task_claim'].includes(event) && payload.by === undefined,
  );
  attempt(() => {
    if (availabilityIn(actor.root) !== 'on') return;
    writeRequest(actor, marks, at, isDrivers ? callersCheckout(actor.root) : null);
    startWorkerOf(actor, actor.by ?? null);
  });
}

/** Follows a tool call that may have changed files. `editedCheckout` is the worktree in which it is known to have. Never fails. */
export function snapshotAfterTool(team: Team, editedCheckout: string | null): void {
  attempt(() => {
    if (availabilityIn(team.root) !== 'on') return;
    writeRequest(team, [], Date.now(), editedCheckout);
    startWorker(team);
  });
}
