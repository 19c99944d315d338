import * as z from 'zod/mini';
import { looseText } from '../../../platform/validate.ts';

// Those that most commands do not parse are lazy, since building a schema takes time.

const textList = z.pipe(
  z.optional(z.nullable(z.array(z.union([z.string(), z.number()])))),
  z.transform((items) => items?.map(String) ?? []),
);

export const agentStateSchema = z.object({
  role: looseText,
  phase: looseText,
  task_id: looseText,
  blocked_on: looseText,
  next_action: looseText,
  navigator_ready: z.optional(z.nullable(z.boolean())),
  navigator_artifact_kind: looseText,
  write_set: textList,
  updated_at: looseText,
  updated_by: looseText,
  /** The reference script keeps `updated_by` when it writes, so that holds only while this equals `updated_at`. */
  updated_by_at: looseText,
  /** When the agent last wrote its state itself, kept while others write in its name. */
  own_update_at: looseText,
});
export type AgentState = z.infer<typeof agentStateSchema>;

/** What a plan said of a task when it was last read. */
const planSourceSchema = z.lazy(() =>
  z.object({
    /** From the project's root. */
    file: z.string(),
    goal: z.string(),
    by_section: z.boolean(),
    /** What the plan calls the task, and the heading above it. */
    id: z.nullable(z.string()),
    section: z.nullable(z.string()),
    title: z.string(),
    digest: z.string(),
    /** The parts of the task's text that the plan gave. */
    gave: z.array(z.string()),
    ticked: z.boolean(),
    /** It was dropped because the plan no longer had it. */
    removed: z.optional(z.boolean()),
  }),
);
export type PlanSource = z.infer<typeof planSourceSchema>;

export const taskMetaSchema = z.lazy(() =>
  z.object({
    status: looseText,
    driver: looseText,
    navigator: looseText,
    advisor: looseText,
    advisor_session_default: z.optional(z.boolean()),
    cursors: z._default(z.record(z.string(), z.coerce.number()), {}),
    revision: z._default(z.coerce.number(), 0),
    updated_at: looseText,
    title: looseText,
    description: looseText,
    done_when: looseText,
    after: textList,
    files: textList,
    completion_note: looseText,
    abandon_note: looseText,
    // Another tool may keep something else under these names.
    order: z.catch(z.optional(z.number()), undefined),
    plan: z.catch(z.optional(planSourceSchema), undefined),
    reopened_as: z.optional(z.string()),
    /** The commit that reverts it. */
    taken_back: z.optional(z.string()),
  }),
);
export type TaskMeta = z.infer<typeof taskMetaSchema>;

export const driverLockSchema = z.object({ task_id: looseText, agent: looseText });

const isObject = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const eventSchema = z.lazy(() =>
  z.object({
    event: z.string(),
    recorded_at: z.string(),
    // Not z.record, which copies every field of thousands of events to check nothing.
    payload: z._default(z.custom<Record<string, unknown>>(isObject, 'must be an object'), {}),
  }),
);
export type EventRecord = z.infer<typeof eventSchema>;

export const verificationRunSchema = z.lazy(() =>
  z.object({
    at: z.string(),
    /** In milliseconds. */
    took: z.number(),
    /** How it failed, as in "exited with 1". Null when it passed. */
    failure: z.nullable(z.string()),
    /** The end of what it printed. */
    output: z.string(),
  }),
);

/** The team's verification as the board sees it. Null when the team has none. */
export const verificationSchema = z.lazy(() =>
  z.nullable(
    z.object({
      /** Null when the team has one and its record cannot be read, as after the project has moved. */
      command: z.nullable(z.string()),
      last: z.nullable(verificationRunSchema),
      /** Some of the files that differ from those on which it last passed. */
      changed: z.array(z.string()),
      /** The code on which it last ran: a commit, and some of the files that differed from it. */
      commit: z.optional(z.object({ hash: z.string(), uncommitted: z.array(z.string()) })),
    }),
  ),
);
export type Verification = NonNullable<z.infer<typeof verificationSchema>>;

/** What a driver had not committed when it completed its task. */
export const uncommittedSchema = z.lazy(() =>
  z.object({ task: z.string(), agent: z.string(), at: z.string(), paths: z.array(z.string()) }),
);
export type Uncommitted = z.infer<typeof uncommittedSchema>;
