import * as z from 'zod/mini';
import { attempt, Refusal } from '../platform/errors.ts';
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
const isTime = (value: unknown): boolean => typeof value === 'number' && Math.abs(value) <= CENTURIES;
const isAmount = (value: unknown): boolean => typeof value === 'number' && value >= 0 && value <= CENTURIES;
const isText = (value: unknown): boolean => typeof value === 'string';

/** Not a schema, which would take as long as all the rest of opening a long recording. */
function hasFieldsOfStep(step: Readonly<Record<string, unknown>>): boolean {
  if (!isAmount(step.t)) return false;
  if (step.op === 'end') return true;
  if (step.op === 'tick') return step.now === undefined || isTime(step.now);
  if (!isText(step.path) || !isTime(step.at)) return false;
  switch (step.op) {
    case 'append':
      return isText(step.text);
    case 'write':
      return isText(step.text) && isAmount(step.linesBefore ?? 0);
    case 'splice':
      return isText(step.text) && isAmount(step.start) && isAmount(step.end);
    case 'count':
      return isAmount(step.linesBefore);
    case 'fault':
      return isText(step.reason);
    default:
      return step.op === 'remove';
  }
}

export function stepLine(step: Step): string {
  return `${printableJson(step)}\n`;
}

export function parseStep(line: string): Step | null {
  const step = attempt((): unknown => JSON.parse(line));
  const isStep =
    typeof step === 'object' && step !== null && hasFieldsOfStep(step as Record<string, unknown>);
  return isStep ? (step as Step) : null;
}
