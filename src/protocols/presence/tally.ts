import * as z from 'zod/mini';
import type { Batch } from '../../files/batch.ts';
import { agentsFolder } from '../../files/home.ts';
import { readText } from '../../files/read.ts';
import type { Place } from '../../files/reading/load.ts';
import { attempt } from '../../platform/errors.ts';
import { jsonLine, parseJson } from '../../platform/validate.ts';
import { agentKey, checkName } from '../names.ts';

// How far an agent's transcripts have been read, and what they held. Hooks move it on, so that no
// reader has to start from the beginning.

const amount = z.int().check(z.nonnegative());

/** Of some tokens, those read from the cache and those written by the model. The rest is fresh input. */
export const splitSchema = z.object({ cached: amount, output: amount });
export type Split = z.infer<typeof splitSchema>;
export const NO_SPLIT: Split = { cached: 0, output: 0 };

/** `split`, with what was gained between `before` and `after`. */
export function splitAfter(split = NO_SPLIT, before = NO_SPLIT, after = NO_SPLIT): Split {
  return {
    cached: split.cached + Math.max(0, after.cached - before.cached),
    output: split.output + Math.max(0, after.output - before.output),
  };
}

const markSchema = z.lazy(() =>
  z.object({
    path: z.string(),
    session: z.string(),
    offset: amount,
    /** Null until a line has been understood. */
    tokens: z.nullable(amount),
    split: z.optional(splitSchema),
    /** The size of the last request, and the most that it may be. */
    context: z.nullable(amount),
    window: z.nullable(amount),
    model: z.nullable(z.string()),
    /** What has been counted, so that a repeat is not: the last messages, or the client's running total. */
    messages: z.array(z.object({ id: z.string(), tokens: amount, split: z.optional(splitSchema) })),
    total: z.optional(amount),
    totalSplit: z.optional(splitSchema),
    /** A forked conversation begins with a copy of its parent's lines. This is the time of the last so far. */
    copiedAt: z.optional(z.number()),
    /** The last turn that ended on an error or an interruption. */
    ending: z.optional(
      z.object({ at: z.string(), state: z.enum(['resting', 'failed']), reason: z.string() }),
    ),
  }),
);
/** One transcript, up to `offset`. */
export type Mark = z.infer<typeof markSchema>;

const tallySchema = z.lazy(() =>
  z.object({
    version: z.literal(1),
    team: z.nullable(z.string()),
    /** All that the agent has used in this team, and how much of it the journal has. */
    tokens: z.nullable(amount),
    journaled: amount,
    split: z.optional(splitSchema),
    /** The task that the rest went into. */
    task: z.nullable(z.string()),
    /** It has been asked for a handoff, since its context last had room. */
    isHandoffAsked: z.boolean(),
    marks: z.array(markSchema),
  }),
);
export type Tally = z.infer<typeof tallySchema>;

export function newMark(path: string, session: string): Mark {
  return { path, session, offset: 0, tokens: null, context: null, window: null, model: null, messages: [] };
}

function pathOf(place: Place, agent: string): string {
  return `${agentsFolder(place)}/usage/${agentKey(checkName(agent))}.json`;
}

/** A conversation may go on into another team, where its count starts again. */
export function readTally(root: string, agent: string, team: string | null): Tally {
  const text = attempt(() => readText(root, pathOf({ root, team }, agent)));
  const stored = text ? parseJson(text, tallySchema).value : null;
  if (stored?.team === team) return stored;
  const marks = stored?.marks ?? [];
  return { version: 1, team, tokens: null, journaled: 0, task: null, isHandoffAsked: false, marks };
}

export function writeTally(batch: Batch, place: Place, agent: string, tally: Tally): void {
  batch.replace(pathOf(place, agent), jsonLine(tally));
}
