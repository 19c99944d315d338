import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { attempt } from '../../../platform/errors.ts';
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

const recordSchema = z.lazy(() =>
  z.object({
    version: z.literal(2),
    command: z.string(),
    last: z.nullable(verificationRunSchema),
    /** The worktree in which it last ran, and the code there. */
    folder: z.string(),
    code: codeSchema,
    /** Files that a run made and git does not ignore, such as a report. A later run may change them. */
    products: z.array(z.string()),
  }),
);
export type VerificationRecord = z.infer<typeof recordSchema>;

/** Version 1 names no commit, and lists every file by its path. */
function migrated(stored: unknown): unknown {
  const old = z.looseObject({ version: z.literal(1), code: z.record(z.string(), z.looseObject({})) });
  const { data } = old.safeParse(stored);
  if (!data) return stored;
  const files = Object.entries(data.code).map(([path, file]) => ({ path, ...file }));
  return { ...data, version: 2, code: { checkouts: [], files } };
}

/** The project's own path, below the state folder, so that no two projects share a record. */
function recordPath({ root, team }: Team): string {
  return join('verifications', root, teamFolder(team), 'record.json');
}

function realStateFolder(): string {
  return attempt(() => realpathSync.native(stateFolder())) ?? stateFolder();
}

export function recordFile(team: Team): string {
  return join(stateFolder(), recordPath(team));
}

export function hasVerification(team: Team): boolean {
  return exists(team.root, `${teamFolder(team.team)}/${MARKER}`) || exists(stateFolder(), recordPath(team));
}

export function readRecord(team: Team): VerificationRecord | null {
  const text = attempt(() => readText(realStateFolder(), recordPath(team))) ?? '';
  return parseJson(text, z.pipe(z.transform(migrated), recordSchema)).value;
}

/** Stores the record, or with null removes it, in one step with a write to the team. */
export function keepRecord(batch: Batch, team: Team, record: VerificationRecord | null): void {
  const marker = `${teamFolder(team.team)}/${MARKER}`;
  const path = join(realStateFolder(), recordPath(team));
  const outside = new Batch('/');
  if (record === null) {
    batch.remove(marker);
    if (exists('/', path)) outside.remove(path);
  } else {
    batch.replace(marker, '');
    outside.replace(path, jsonLine(record));
  }
  batch.include(outside);
}
