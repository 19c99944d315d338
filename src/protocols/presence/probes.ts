import * as z from 'zod/mini';
import { fileOf, type Files } from '../../files/reading/files.ts';
import { fileKind } from '../../files/reading/kind.ts';
import { jsonFormat } from '../../files/reading/whole-formats.ts';
import { agentKey } from '../names.ts';
import { splitSchema } from './tally.ts';
import { STATES } from './turn.ts';

// What is found out about agents where their clients send no event. It is a virtual file, so that a
// recording holds it.

export const PROBES_PATH = '@probes';

const findingSchema = z.lazy(() =>
  z.object({
    state: z.enum(STATES),
    reason: z.string(),
    source: z.enum(['process', 'client', 'transcript', 'screen']),
    /** What was seen, for the agent's detail. */
    what: z.string(),
    /** When the state began. Null when nothing says. */
    at: z.nullable(z.number()),
  }),
);
/** A state that the agent has entered since its last hook event. */
export type Finding = z.infer<typeof findingSchema>;

const usageSchema = z.lazy(() =>
  z.object({
    /** All that the agent has used in the team on show. */
    tokens: z.nullable(z.number()),
    split: z.optional(splitSchema),
    contextPercent: z.nullable(z.number()),
    model: z.nullable(z.string()),
  }),
);
export type Usage = z.infer<typeof usageSchema>;

const probeSchema = z.lazy(() =>
  z.object({
    /** The time of the hook event that `finding` corrects. A later event outdates it. */
    after: z.optional(z.string()),
    finding: z.optional(findingSchema),
    /** Its client's process is known, and lives. */
    isRunning: z.boolean(),
    /** Set while a client that popcorn started at this time has sent no event. Earlier ones were another's. */
    launchedAt: z.optional(z.number()),
    usage: z.optional(usageSchema),
    /** The latest states whose beginning only this watcher saw. The journal has no time for them. */
    witnessed: z.optional(z.array(z.object({ state: z.enum(STATES), at: z.number() }))),
  }),
);
export type Probe = z.infer<typeof probeSchema>;

export const PROBES = fileKind(PROBES_PATH, jsonFormat(z.record(z.string(), probeSchema)));

export function probeOf(files: Files, agent: string): Probe | null {
  const probes = fileOf(files, PROBES)?.doc?.value ?? {};
  return Object.hasOwn(probes, agentKey(agent)) ? (probes[agentKey(agent)] ?? null) : null;
}
