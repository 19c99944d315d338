import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { causeOf, isMissing, Refusal } from './errors.ts';
import { checkIsText, decodeWhole } from './encoding.ts';
import { configFolder } from './user-folders.ts';
import { parseJson } from './validate.ts';

const DEFAULTS = {
  version: 1,
  theme: 'default',
  mouse: false,
  poll: false,
  snapshots: true,
  handle: 'LEAD',
  thresholds: { idleMinutes: 5, staleMinutes: 15 },
  keys: {},
  notifications: { method: 'bell', title: true, afterSeconds: 10 },
  agentTeams: { writeInbox: false },
  loop: { models: {}, timeLimitMinutes: 20, llamaUrl: 'http://127.0.0.1:8089' },
} as const;

const minutes = (byDefault: number): z.ZodMiniDefault<z.ZodMiniNumber> =>
  z._default(z.number().check(z.positive()), byDefault);

// Lazy, so that a hook builds no schema for a user who has no config.

export const thresholdsSchema = z.lazy(() =>
  z
    .strictObject({
      idleMinutes: minutes(DEFAULTS.thresholds.idleMinutes),
      staleMinutes: minutes(DEFAULTS.thresholds.staleMinutes),
      contextPercent: z.optional(z.number().check(z.positive(), z.lte(100))),
    })
    .check(
      z.refine(({ idleMinutes, staleMinutes }) => idleMinutes <= staleMinutes, {
        path: ['staleMinutes'],
        error: 'must not be less than idleMinutes',
      }),
    ),
);

export type Thresholds = z.infer<typeof thresholdsSchema>;

const configSchema = z.lazy(() => {
  const { notifications, agentTeams, loop } = DEFAULTS;
  return z.strictObject({
    version: z._default(z.literal(1), DEFAULTS.version),
    theme: z._default(z.string(), DEFAULTS.theme),
    ascii: z.optional(z.boolean()),
    mouse: z._default(z.boolean(), DEFAULTS.mouse),
    poll: z._default(z.boolean(), DEFAULTS.poll),
    snapshots: z._default(z.boolean(), DEFAULTS.snapshots),
    /** The name under which the lead posts to mailboxes. */
    handle: z._default(z.string(), DEFAULTS.handle),
    thresholds: z._default(thresholdsSchema, DEFAULTS.thresholds),
    keys: z._default(z.record(z.string(), z.union([z.string(), z.array(z.string())])), DEFAULTS.keys),
    notifications: z.prefault(
      z.strictObject({
        method: z._default(z.enum(['bell', 'osc9', 'osc777', 'none']), notifications.method),
        title: z._default(z.boolean(), notifications.title),
        command: z.optional(z.string()),
        afterSeconds: z._default(z.number().check(z.nonnegative()), notifications.afterSeconds),
      }),
      {},
    ),
    agentTeams: z.prefault(
      z.strictObject({ writeInbox: z._default(z.boolean(), agentTeams.writeInbox) }),
      {},
    ),
    loop: z.prefault(
      z.strictObject({
        models: z._default(z.record(z.string(), z.string()), loop.models),
        timeLimitMinutes: minutes(loop.timeLimitMinutes),
        llamaUrl: z._default(z.string(), loop.llamaUrl),
        postMerge: z.optional(z.string()),
      }),
      {},
    ),
  });
});

export type Config = z.infer<typeof configSchema>;

export function configPath(): string {
  return join(configFolder(), 'config.json');
}

export function defaultConfig(): Config {
  return DEFAULTS;
}

/** Reads one of the user's own JSON files, or gives null when it does not exist. */
export function readUserJson<Value>(path: string, schema: z.ZodMiniType<Value>): Value | null {
  let text: string;
  try {
    text = checkIsText(decodeWhole(readFileSync(path)));
  } catch (error) {
    if (isMissing(error)) return null;
    throw new Refusal(`Cannot read ${path}: ${causeOf(error)}.`);
  }
  const { value, problem } = parseJson(text, schema);
  if (problem) {
    throw new Refusal(`${path}${problem.line === 1 ? '' : `:${problem.line ?? 1}`}: ${problem.message}.`);
  }
  return value;
}

export function loadConfig(): Config {
  return readUserJson(configPath(), configSchema) ?? defaultConfig();
}
