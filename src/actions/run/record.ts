import { join } from 'node:path';
import * as z from 'zod/mini';
import { Batch } from '../../files/batch.ts';
import { namesIn } from '../../files/read.ts';
import { readRecord } from '../../files/small-record.ts';
import { isDead } from '../../platform/processes.ts';
import { jsonText } from '../../platform/validate.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { teamStateFolder } from '../../protocols/pairing/worktree.ts';

// What a run was asked to do, and how it ended. It names commands, so it lies out of the agents' reach.

const endingSchema = z.object({ outcome: z.enum(['done', 'failed', 'needs_you']), reason: z.string() });
export type Ending = z.infer<typeof endingSchema>;

export const failed = (reason: string): Ending => ({ outcome: 'failed', reason });
export const needsYou = (reason: string): Ending => ({ outcome: 'needs_you', reason });
export const STOPPED = failed('It was interrupted.');

const runSchema = z.object({
  version: z.literal(1),
  team: z.string(),
  /** The same file with the same goal is the same work. The digest tells whether its tasks have changed. */
  plan: z.object({ path: z.string(), goal: z.string(), digest: z.string() }),
  setup: z.nullable(z.string()),
  isSetUp: z.boolean(),
  verify: z.nullable(z.string()),
  hasLastReview: z.boolean(),
  /** These four are of the latest start. */
  startedAt: z.number(),
  timeout: z.nullable(z.number()),
  maxTokens: z.nullable(z.number()),
  process: z.string(),
  ending: z.nullable(endingSchema),
});
export type Run = z.infer<typeof runSchema>;

export function branchFor(team: string): string {
  return `popcorn/${team}`;
}

function pathOf(team: Team): string {
  return join(teamStateFolder(team), 'run.json');
}

/** Where the process that watches over a run reports a crash of its own. */
export function crashLogOf(team: Team): string {
  return join(teamStateFolder(team), 'run.log');
}

export function readRun(team: Team): Run | null {
  return readRecord('/', pathOf(team), runSchema);
}

export function writeRun(root: string, run: Run): Run {
  new Batch('/').replace(pathOf({ root, team: run.team }), jsonText(run), 0o600).commit();
  return run;
}

/** The project's runs, the latest first. */
export function readRuns(root: string): Run[] {
  return namesIn(teamStateFolder({ root, team: '.' }), '.')
    .flatMap((team) => readRun({ root, team }) ?? [])
    .sort((a, b) => b.startedAt - a.startedAt);
}

export function isUnderWay({ ending, process }: Run): boolean {
  return ending === null && !isDead(process);
}

/** Null while the run goes on. */
export function endingOf(team: Team): Ending | null {
  const before = readRun(team);
  if (before && isUnderWay(before)) return null;
  // Its process may have written the ending, or handed the run over, just before it went.
  const run = readRun(team);
  if (run && isUnderWay(run)) return null;
  return run?.ending ?? failed(`The run's process has died. See ${crashLogOf(team)}`);
}
