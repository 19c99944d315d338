import { join } from 'node:path';
import * as z from 'zod/mini';
import { readUserJson } from '../../platform/config.ts';
import { Refusal } from '../../platform/errors.ts';
import { exists, namesIn } from '../../files/read.ts';
import { excerpt, listed } from '../../platform/words.ts';
import { movedRecords } from './moved.ts';
import { RECORD_FILE, recordsFolder, shownPath, SUMMARY_FILE } from './places.ts';
import { findingSchema, REVIEW_GATES, summarySchema } from './summary.ts';
import { approvalSchema } from './survey.ts';
import { branchFields } from '../branch/branch.ts';

// The whole truth about a loop, kept out of the agents' reach.

export const BACKENDS = ['claude', 'codex', 'copilot', 'agy', 'llama', 'command'] as const;
export type BackendName = (typeof BACKENDS)[number];

const reviewGate = z.enum(REVIEW_GATES);

/** All that git keeps for one worktree. An executor must leave it as it found it. */
const gitMarksSchema = z.object({
  pointer: z.string(),
  head: z.string(),
  tip: z.string(),
  index: z.string(),
});
export type GitMarks = z.infer<typeof gitMarksSchema>;

const correctionSchema = z.object({
  number: z.int(),
  feedback: z.string(),
  findings: z.array(findingSchema),
  errors: z.string(),
});
export type Correction = z.infer<typeof correctionSchema>;

/** A run that the executor owes. It stays until one succeeds, which is what makes a loop resumable. */
const orderSchema = z.object({
  gate: reviewGate,
  correction: z.nullable(correctionSchema),
  /** The content before the first attempt, so that an interrupted attempt's work counts. */
  contentBefore: z.nullable(z.string()),
});
export type Order = z.infer<typeof orderSchema>;

const recordSchema = z.extend(summarySchema, {
  ...branchFields,
  backend: z.enum(BACKENDS),
  run: z.nullable(z.string()),
  verify: z.string(),
  timeLimitMinutes: z.number(),
  constraints: z.array(z.string()),
  allowedDeletions: z.array(z.string()),
  /** Who the executor is asked to be. */
  persona: z._default(z.string(), ''),

  /** The project, as it lay when the record was last saved. */
  root: z.optional(z.string()),

  order: z.nullable(orderSchema),
  /** Set while a run is under way, and until it has been judged. */
  beforeRun: z.nullable(z.object({ own: gitMarksSchema, shared: z.record(z.string(), z.string()) })),
  /** What a rejection puts back, after an executor has used git. */
  gitToRestore: z.nullable(gitMarksSchema),
  /** The gates for which the executor has delivered. */
  delivered: z.array(reviewGate),
  approvals: z.array(approvalSchema),
  /** What the last look at this gate's content found. */
  checked: z.array(findingSchema),
  /** Findings that no look can repeat. One without a gate shows at every gate. */
  raised: z.array(
    z.object({
      gate: z.nullable(reviewGate),
      finding: findingSchema,
      /** For a MINOR: the worktree as it was before the supervisor could have fixed it. */
      tree: z.optional(z.string()),
    }),
  ),
  /** Where the diff that was last put up for review begins. */
  fork: z._default(z.nullable(z.string()), null),
  /** What was last sent back at each gate: a document's text, or the build's tree. */
  rejected: z._default(z.partialRecord(reviewGate, z.string()), {}),
  /** The last verification of the worktree, and the files that it changed itself. */
  verified: z.nullable(
    z.object({ digest: z.string(), failure: z.nullable(z.string()), touched: z.array(z.string()) }),
  ),
  /** The end of the last failed verification or run, for the next correction packet. */
  errors: z.string(),
});
export type LoopRecord = Readonly<z.infer<typeof recordSchema>>;

/** An ID becomes a folder's name and a branch's. */
export function checkLoopId(id: string): string {
  if (/^[a-z\d][\w.-]{0,63}$/i.test(id) && !/\.\.|\.$|\.lock$/.test(id)) return id;
  throw new Refusal(
    `${JSON.stringify(excerpt(id, 80))} is not a valid loop ID. Start with a letter or digit, and use up to 64 letters, digits and _ . -`,
  );
}

export function recordFolder(root: string, id: string): string {
  const own = join(recordsFolder(root), checkLoopId(id));
  return exists(own, RECORD_FILE) ? own : (movedRecords(root, [id]).get(id) ?? own);
}

export function findRecord(root: string, id: string): LoopRecord | null {
  return readUserJson(join(recordFolder(root, id), RECORD_FILE), recordSchema);
}

export function readRecord(root: string, id: string): LoopRecord {
  const record = findRecord(root, id);
  if (record) return record;
  const folder = recordsFolder(root);
  if (exists(root, shownPath(id, SUMMARY_FILE))) {
    throw new Refusal(
      `Loop ${id} has no record in ${folder}. Run this as the user who started it, with the same XDG_STATE_HOME. If the record is lost, remove ${shownPath(id, '')}.`,
    );
  }
  const ids = namesIn(folder, '.').filter((name) => exists(folder, `${name}/${RECORD_FILE}`));
  const hint = ids.length > 0 ? `It has ${listed(ids.slice(0, 20))}.` : 'Start one with popcorn loop start.';
  throw new Refusal(`This project has no loop named ${id}. ${hint}`);
}
