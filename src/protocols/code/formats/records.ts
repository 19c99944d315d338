import * as z from 'zod/mini';
import { WITHHELD, type Withheld } from '../withheld.ts';
import { markSchema } from './mark.ts';

// The lines of a team's snapshots.jsonl. Only files that differ from a commit, or that advice names, are kept.

/** Far more than lines.ts ever makes for one file, and few enough to pass as arguments. */
const MAX_EDITS = 10_000;

const whole = z.int().check(z.gte(0));
/** Each is `[first line from 0, lines removed, text added]`. */
const editsSchema = z.array(z.readonly(z.tuple([whole, whole, z.string()]))).check(z.maxLength(MAX_EDITS));

const OMISSIONS = [
  'binary',
  'too_large',
  'no_room',
  'unreadable',
  'build_output',
  'repository',
  ...WITHHELD,
] as const;
export type Omission = (typeof OMISSIONS)[number];

/** A file at one moment: its edits to the version before it, or why its text is left out. */
const contentSchema = z.lazy(() =>
  z.object({
    hash: z.string(),
    /** As git writes it. Left out for an ordinary file. */
    mode: z.optional(z.string()),
    edits: z.optional(editsSchema),
    omitted: z.optional(z.enum(OMISSIONS)),
  }),
);
export type ContentRecord = z.infer<typeof contentSchema>;

const fileSchema = z.lazy(() =>
  z.object({
    path: z.string(),
    /** Given once, when a file that was there before is first kept. */
    was: z.optional(contentSchema),
    /** Null when the file is gone. */
    now: z.nullable(contentSchema),
    isCommitted: z.optional(z.boolean()),
    /** Others' commits made this change, and a pull or a rebase brought it in. */
    isIncoming: z.optional(z.boolean()),
  }),
);
export type FileRecord = z.infer<typeof fileSchema>;

const commitSchema = z.lazy(() =>
  z.object({ hash: z.string(), at: z.string(), author: z.string(), subject: z.string() }),
);
export type Commit = z.infer<typeof commitSchema>;

const common = { version: z.literal(1), at: z.string() };

const snapshotSchema = z.lazy(() =>
  z.object({
    ...common,
    type: z.literal('snapshot'),
    id: z.string(),
    /** Of two snapshots with one parent, the first counts. So writers need no lock, and may be killed at any time. */
    parent: z.nullable(z.string()),
    /** The file in `requests/` that asked for it. */
    request: z.optional(z.string()),
    /** The linked worktree that was read, relative to the project. */
    checkout: z.optional(z.string()),
    head: z.nullable(z.string()),
    /** What it was taken for, such as a task's start. */
    marks: z._default(z.array(markSchema), []),
    files: z._default(z.array(fileSchema), []),
    /** Those that are new since the snapshot before. */
    commits: z._default(z.array(commitSchema), []),
    /** Files whose earlier changes have been committed or undone since the snapshot before. */
    settled: z._default(z.array(z.string()), []),
    /** Files that were written after this moment and before they could be read. They are in a later snapshot. */
    late: z._default(z.array(z.string()), []),
  }),
);
export type SnapshotRecord = z.infer<typeof snapshotSchema>;

/** What an agent was shown of a task. */
const shownSchema = z.lazy(() =>
  z.object({
    ...common,
    type: z.literal('shown'),
    agent: z.string(),
    task: z.string(),
    /** Each file as the snapshot of that number has it. With `lacks`, those edits lead back to as much as was shown. */
    files: z.array(z.object({ path: z.string(), snapshot: whole, lacks: z.optional(editsSchema) })),
  }),
);
export type ShownRecord = z.infer<typeof shownSchema>;

/** Why no snapshot could be taken. */
const problemSchema = z.object({ ...common, type: z.literal('problem'), text: z.string() });
export type ProblemRecord = z.infer<typeof problemSchema>;

export const journalSchema = z.lazy(() =>
  z.discriminatedUnion('type', [
    snapshotSchema,
    shownSchema,
    z.object({ ...common, type: z.literal('accepted'), subject: z.string() }),
    problemSchema,
  ]),
);
export type JournalRecord = z.infer<typeof journalSchema>;

/** The record with no text of these files. */
export function withoutTextOf(
  secrets: ReadonlyMap<string, Withheld>,
  record: JournalRecord,
  givesReason = true,
): JournalRecord {
  if (record.type === 'shown') {
    const files = record.files.map((file) => (secrets.has(file.path) ? { ...file, lacks: undefined } : file));
    return { ...record, files };
  }
  if (record.type !== 'snapshot') return record;
  const files = record.files.map((file) => {
    const why = secrets.get(file.path);
    const bare = ({ hash, mode }: ContentRecord): ContentRecord => ({
      hash,
      mode,
      omitted: givesReason ? why : undefined,
    });
    return why ? { ...file, was: file.was && bare(file.was), now: file.now && bare(file.now) } : file;
  });
  return { ...record, files };
}
