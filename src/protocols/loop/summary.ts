import * as z from 'zod/mini';

// What anyone may know of a loop. It holds no command, and nothing is ever decided from a copy of it.

export const GATES = ['spec', 'plan', 'qa', 'merge', 'done'] as const;
export type Gate = (typeof GATES)[number];

/** The gates at which the executor's work is reviewed, in order. */
export const REVIEW_GATES = ['spec', 'plan', 'qa'] as const;
export type ReviewGate = (typeof REVIEW_GATES)[number];

export const GATE_NAMES: Record<Gate, string> = {
  spec: 'spec',
  plan: 'plan',
  qa: 'QA',
  merge: 'merge',
  done: 'done',
};

/** After this many corrections at one gate, the loop stops and asks. */
export const MAX_CORRECTIONS = 3;

export const findingSchema = z.object({
  severity: z.enum(['CRITICAL', 'MODERATE', 'MINOR', 'WARNING']),
  /** Which check raised it, or `supervisor`. */
  code: z.string(),
  text: z.string(),
  /** Only the supervisor's findings have a number, by which they can be withdrawn. */
  number: z.optional(z.int()),
  /** The ADR or convention that it cites. */
  reference: z.optional(z.string()),
  /** For a deletion: the files. */
  paths: z.optional(z.array(z.string())),
});
export type Finding = z.infer<typeof findingSchema>;

const usageSchema = z.object({
  milliseconds: z.number(),
  inputTokens: z.nullable(z.number()),
  outputTokens: z.nullable(z.number()),
  costUsd: z.nullable(z.number()),
});
/** What a backend does not report is null. */
export type Usage = z.infer<typeof usageSchema>;

const eventSchema = z.object({
  at: z.string(),
  type: z.enum([
    'start',
    'run',
    'verify',
    'review',
    'finding',
    'approve',
    'reject',
    'reopen',
    'fail',
    'merge',
    'abort',
    'note',
  ]),
  gate: z.enum(GATES),
  text: z.string(),
  usage: z.optional(usageSchema),
  /** For a verification. */
  hasFailed: z.optional(z.boolean()),
  /** For a rejection: what went back with it. */
  feedback: z.optional(z.string()),
  findings: z.optional(z.array(findingSchema)),
});
export type LoopEvent = z.infer<typeof eventSchema>;

export const summarySchema = z.object({
  version: z.literal(1),
  /** Grows with every save. */
  revision: z.int(),
  id: z.string(),
  objective: z.string(),
  backend: z.string(),
  model: z.nullable(z.string()),
  branch: z.string(),
  mainBranch: z.string(),
  worktree: z.string(),
  /** Relative to the worktree. */
  documents: z.object({ spec: z.string(), plan: z.string() }),
  gate: z.enum(GATES),
  state: z.enum(['running', 'review', 'failed', 'done', 'aborted']),
  /** What it is doing, why it failed, or why it is back at this gate. */
  reason: z.nullable(z.string()),
  /** When the state or its reason last changed. */
  since: z.string(),
  /** Names the content that was last put up for review. */
  digest: z.nullable(z.string()),
  findings: z.array(findingSchema),
  adrs: z.array(z.object({ path: z.string(), title: z.string() })),
  history: z.array(eventSchema),
});
export type Summary = z.infer<typeof summarySchema>;

export function isOver({ state }: Pick<Summary, 'state'>): boolean {
  return state === 'done' || state === 'aborted';
}

export function critical(code: string, text: string): Finding {
  return { severity: 'CRITICAL', code, text };
}

export function warning(code: string, text: string): Finding {
  return { severity: 'WARNING', code, text };
}

export function isBlocking({ severity }: Finding): boolean {
  return severity === 'CRITICAL' || severity === 'MODERATE';
}

/** Warnings of what the executor wrote, and can repair. */
const REPAIRABLE = ['placeholder', 'no_content', 'no_verification', 'ignored'];

/** Whether a finding goes back with a rejection. */
export function isForExecutor(finding: Finding): boolean {
  return isBlocking(finding) || REPAIRABLE.includes(finding.code);
}

export function unfixedMinors({ findings }: Pick<Summary, 'findings'>): Finding[] {
  return findings.filter(({ severity }) => severity === 'MINOR');
}

export function findingText({ severity, number, text, reference }: Finding): string {
  return `${severity}${number === undefined ? '' : ` ${number}`}: ${text}${reference ? ` (${reference})` : ''}`;
}

/** The gate whose work a rejection sends back. At the merge, that is the build. */
export function gateToCorrect(gate: Gate): ReviewGate {
  return gate === 'spec' || gate === 'plan' ? gate : 'qa';
}

export function correctionsAt({ history }: Summary, gate: ReviewGate): number {
  return history.filter((event) => event.type === 'reject' && event.gate === gate).length;
}

export function totalUsage(history: readonly LoopEvent[]): Usage {
  const sum = (field: keyof Usage): number | null =>
    history.reduce<number | null>((total, { usage }) => {
      const amount = usage?.[field] ?? null;
      return amount === null ? total : (total ?? 0) + amount;
    }, null);
  return {
    milliseconds: sum('milliseconds') ?? 0,
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    costUsd: sum('costUsd'),
  };
}
