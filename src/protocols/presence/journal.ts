import * as z from 'zod/mini';
import type { Batch } from '../../files/batch.ts';
import { filesOf, type Files } from '../../files/reading/files.ts';
import { fileKind } from '../../files/reading/kind.ts';
import { recordsFormat, recordsOf } from '../../files/reading/records.ts';
import { CONSOLE_FOLDER, teamFolder } from '../../platform/project.ts';
import { jsonLine } from '../../platform/validate.ts';
import { splitSchema } from './tally.ts';
import { STATES } from './turn.ts';

// Each change of an agent's state, and the tokens that it has used. A team's journal stays in its
// folder, so that a review can be made from a closed team.

const NAME = '.agents.jsonl';

/** The reason of a time at work in which the client sent nothing, and ran no tool. */
export const SILENT = 'silent';

const recordSchema = z.lazy(() =>
  z.object({
    version: z.literal(1),
    at: z.string(),
    agent: z.string(),
    /** The state that began at this time. A line without one only counts tokens. */
    state: z.optional(z.enum(STATES)),
    /** What it asked, or why it rests, failed or exited. */
    reason: z.optional(z.string()),
    /** Nothing told when the state began. `at` is the last heartbeat before an exit, or the first after a prompt. */
    isUndated: z.optional(z.boolean()),
    /** All that the agent has used in this team. What is new since its last such line went into `task`. */
    tokens: z.optional(z.number()),
    split: z.optional(splitSchema),
    task: z.optional(z.nullable(z.string())),
  }),
);
export type JournalRecord = z.infer<typeof recordSchema>;

export const JOURNAL = fileKind([`{team}/${NAME}`, `${CONSOLE_FOLDER}/${NAME}`], recordsFormat(recordSchema));

/** That of the team on show, or without one the project's. */
export function journalOf(files: Files): readonly JournalRecord[] {
  const isProjects = (path: string): boolean => path.startsWith(`${CONSOLE_FOLDER}/`);
  return recordsOf(
    filesOf(files, JOURNAL).find(({ path }) => isProjects(path) === (files.team === null))?.doc,
  );
}

export function addToJournal(
  batch: Batch,
  team: string | null,
  record: Omit<JournalRecord, 'version'>,
): void {
  const folder = team === null ? CONSOLE_FOLDER : teamFolder(team);
  batch.append(`${folder}/${NAME}`, jsonLine({ version: 1, ...record }));
}
