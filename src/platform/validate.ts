import * as z from 'zod/mini';
import { messageOf } from './errors.ts';

export interface Problem {
  readonly line: number | null;
  readonly message: string;
}

export type Parsed<Value> =
  { readonly value: Value; readonly problem: null } | { readonly value: null; readonly problem: Problem };

/** Our own wording, which also keeps zod's locale files out of the start-up path. */
function describe(issue: z.core.$ZodIssue): string {
  const field = issue.path.map(String).join('.');
  const subject = field === '' ? 'the value' : field;
  switch (issue.code) {
    case 'invalid_type':
      return `${subject} must be ${/^[aeiou]/.test(issue.expected) ? 'an' : 'a'} ${issue.expected}`;
    case 'invalid_value':
      return `${subject} must be ${issue.values.map((value) => JSON.stringify(value)).join(' or ')}`;
    case 'unrecognized_keys':
      return `${issue.keys.map((key) => (field === '' ? key : `${field}.${key}`)).join(', ')} is not a known field`;
    case 'too_small':
      return `${subject} must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      return `${subject} must be at most ${issue.maximum}`;
    default:
      return `${subject} ${issue.message === 'Invalid input' ? 'has a value of the wrong kind' : issue.message}`;
  }
}

function lineOfSyntaxError(text: string, error: unknown): number {
  const position = /at position (\d+)/.exec(messageOf(error))?.[1];
  return (position === undefined ? text.trimEnd() : text.slice(0, Number(position))).split('\n').length;
}

export function parseJson<Value>(text: string, schema: z.ZodMiniType<Value>): Parsed<Value> {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const message =
      text.trim() === '' ? 'is empty, and should hold JSON' : 'is not valid JSON, or was cut short';
    return { value: null, problem: { line: lineOfSyntaxError(text, error), message } };
  }
  const result = schema.safeParse(json);
  if (result.success) return { value: result.data, problem: null };
  return {
    value: null,
    problem: { line: 1, message: result.error.issues.slice(0, 3).map(describe).join('; ') },
  };
}

/** For files that agents may type by hand: a number counts as its digits, and null as no text. */
export const looseText = z.pipe(
  z.optional(z.union([z.string(), z.number(), z.null()])),
  z.transform((value) => String(value ?? '')),
);

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function jsonLine(value: unknown): string {
  return `${JSON.stringify(value)}\n`;
}
