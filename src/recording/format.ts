import * as z from 'zod/mini';
import { Refusal } from '../platform/errors.ts';
import type { FileChange } from '../files/reading/change.ts';
import { isoMillis, parseTime } from '../platform/time.ts';
import { parseJson } from '../platform/validate.ts';
import { printableJson } from '../platform/sanitize.ts';

// A recording is JSON lines: a header, then one line for each change. docs/replay.md describes them.

const FORMAT = 'popcorn-recording';
const VERSION = 1;

export interface Header {
  readonly startedAt: number;
  readonly label: string | null;
}

export function headerLine({ startedAt, label }: Header): string {
  return `${printableJson({ format: FORMAT, version: VERSION, started: isoMillis(startedAt), label })}\n`;
}

export function parseHeader(line: string, name: string): Header {
  const header = parseJson(
    line,
    z.object({
      format: z.literal(FORMAT),
      version: z.number(),
      started: z.optional(z.unknown()),
      label: z.optional(z.unknown()),
    }),
  ).value;
  if (header && header.version > VERSION) {
    throw new Refusal(
      `${name} is in recording format version ${header.version}, and this popcorn reads up to version ${VERSION}. Update popcorn to play it.`,
    );
  }
  const startedAt = typeof header?.started === 'string' ? parseTime(header.started) : null;
  if (startedAt === null) {
    throw new Refusal(`${name} is not a popcorn recording: its first line is not a recording's header.`);
  }
  return { startedAt, label: typeof header?.label === 'string' ? header.label : null };
}

/** A change, or only the passing of time, `t` milliseconds after the start. `now` is the time to which the clock was set back. */
export type Step = { readonly t: number } & (
  FileChange | { readonly op: 'tick'; readonly now?: number } | { readonly op: 'end' }
);

const CENTURIES = 1e13;
const amount = z.number().check(z.gte(0), z.lte(CENTURIES));
const time = z.number().check(z.gte(-CENTURIES), z.lte(CENTURIES));
const change = { t: amount, path: z.string(), at: time };
const stepSchema: z.ZodMiniType<Step> = z.discriminatedUnion('op', [
  z.object({ ...change, op: z.literal('append'), text: z.string() }),
  z.object({
    ...change,
    op: z.literal('write'),
    text: z.string(),
    linesBefore: z.optional(z.nullable(amount)),
  }),
  z.object({ ...change, op: z.literal('splice'), start: amount, end: amount, text: z.string() }),
  z.object({ ...change, op: z.literal('count'), linesBefore: amount }),
  z.object({ ...change, op: z.literal('remove') }),
  z.object({ ...change, op: z.literal('fault'), reason: z.string() }),
  z.object({ t: amount, op: z.literal('tick'), now: z.optional(time) }),
  z.object({ t: amount, op: z.literal('end') }),
]);

export function stepLine(step: Step): string {
  return `${printableJson(step)}\n`;
}

export function parseStep(line: string): Step | null {
  return parseJson(line, stepSchema).value;
}
