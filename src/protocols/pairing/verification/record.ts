import { mkdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { attempt, causeOf, Refusal } from '../../../platform/errors.ts';
import { teamFolder } from '../../../platform/project.ts';
import { stateFolder } from '../../../platform/user-folders.ts';
import { jsonLine, parseJson } from '../../../platform/validate.ts';
import { Batch } from '../../../files/batch.ts';
import { exists, readText } from '../../../files/read.ts';
import { verificationRunSchema } from '../formats/json.ts';
import type { Team } from '../teams.ts';
import { codeSchema } from './code.ts';

// Agents can write anywhere in the project, so the command and its result are kept in the user's state folder.

/** In the team's folder: says that it has a verification, wherever the project is moved. It is never run or believed. */
export const MARKER = '.verification';
export const OUTPUT_FILE = 'verify.log';

const recordSchema = z.object({
  version: z.literal(1),
  command: z.string(),
  last: z.nullable(verificationRunSchema),
  /** The worktree in which it last ran, and the code there. */
  folder: z.string(),
  code: codeSchema,
  /** Files that a run made and git does not ignore, such as a report. A later run may change them. */
  products: z.array(z.string()),
});
export type VerificationRecord = z.infer<typeof recordSchema>;

/** The project's own path, below the state folder, so that no two projects share a record. */
function recordPath({ root, team }: Team): string {
  return join('verifications', root, teamFolder(team), 'record.json');
}

function realStateFolder(): string {
  return attempt(() => realpathSync.native(stateFolder())) ?? stateFolder();
}

export function hasVerification(team: Team): boolean {
  return exists(team.root, `${teamFolder(team.team)}/${MARKER}`) || exists(stateFolder(), recordPath(team));
}

export function readRecord(team: Team): VerificationRecord | null {
  return parseJson(attempt(() => readText(realStateFolder(), recordPath(team))) ?? '', recordSchema).value;
}

/** Gives the way to put back what was there. */
export function writeRecord(team: Team, record: VerificationRecord | null): () => void {
  const before = readRecord(team);
  if (record === null) rmSync(join(stateFolder(), recordPath(team)), { force: true });
  else {
    try {
      mkdirSync(stateFolder(), { recursive: true });
    } catch (error) {
      throw new Refusal(`Cannot write in ${stateFolder()}: ${causeOf(error)}. Nothing was changed.`);
    }
    new Batch(realStateFolder()).replace(recordPath(team), jsonLine(record)).commit();
  }
  return () => writeRecord(team, before);
}
