import { join } from 'node:path';
import * as z from 'zod/mini';
import { exists, namesIn } from '../../files/read.ts';
import { stateFolder } from '../../platform/user-folders.ts';
import { runnerOf } from './claim.ts';
import { fileDigest } from './digest.ts';
import { movedRecords } from './moved.ts';
import { LOOPS_FOLDER, readJson, RECORD_FILE, recordsFolder, shownPath, SUMMARY_FILE } from './places.ts';
import { isOver, REVIEW_GATES, summarySchema, type Summary } from './summary.ts';
import { INTERRUPTED, reopenedText } from './wording.ts';

// The copy in the project cannot know that its runner died, that approved content has changed, or
// that it was tampered with. The survey tells the board where the truth differs from the copy.

export const SURVEY_PATH = '@loops';

export const surveySchema = z.array(
  /** `copy` is the revision that this corrects. Once the copy has moved on, the correction is out of date. */
  z.object({ copy: z.nullable(z.int()), summary: summarySchema }),
);

export const approvalSchema = z.object({
  gate: z.enum(REVIEW_GATES),
  digest: z.string(),
  /** For the build: where the approved diff begins. */
  fork: z.optional(z.string()),
  /** Digests by path, which show a change without running git. Null is a file that must not exist. */
  files: z.array(z.tuple([z.string(), z.nullable(z.string())])),
});
export type Approval = z.infer<typeof approvalSchema>;

const approvalsSchema = z.object({ approvals: z.array(approvalSchema) });

function presentSummary(folder: string): Summary | null {
  const summary = readJson(folder, RECORD_FILE, summarySchema);
  if (summary === null || isOver(summary)) return summary;
  if (summary.state === 'running') {
    return runnerOf(folder) !== null ? summary : { ...summary, state: 'failed', reason: INTERRUPTED };
  }
  const outdated = readJson(folder, RECORD_FILE, approvalsSchema)?.approvals.find(({ files }) =>
    files.some(([path, digest]) => fileDigest(summary.worktree, path) !== digest),
  );
  if (!outdated) return summary;
  return {
    ...summary,
    gate: outdated.gate,
    state: 'review',
    reason: reopenedText(outdated.gate),
    findings: [],
  };
}

/** What the board needs from outside the project, as a virtual file. It runs no program. */
export function surveyLoops(root: string): Record<string, string> {
  if (!exists(stateFolder(), 'loops')) return { [SURVEY_PATH]: '[]' };
  const records = recordsFolder(root);
  const folders = new Map(namesIn(records, '.').map((id) => [id, join(records, id)]));
  const unrecorded = namesIn(root, LOOPS_FOLDER).filter((id) => !folders.has(id));
  const corrections = [...folders, ...movedRecords(root, unrecorded)].flatMap(([id, folder]) => {
    // The copy is read first, so that a step which ends meanwhile outdates what is found here.
    const copy = readJson(root, shownPath(id, SUMMARY_FILE), summarySchema);
    const summary = presentSummary(folder);
    const agrees = summary === null || JSON.stringify(summary) === JSON.stringify(copy);
    return agrees ? [] : [{ copy: copy?.revision ?? null, summary }];
  });
  return { [SURVEY_PATH]: JSON.stringify(corrections) };
}
