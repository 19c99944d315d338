import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { causeOf, isMissing, Refusal } from './errors.ts';
import { checkIsText, decodeWhole } from './encoding.ts';
import { configFolder } from './user-folders.ts';
import { parseJson } from './validate.ts';

const minutes = z.number().check(z.positive());

export const thresholdsSchema = z
  .strictObject({
    idleMinutes: z._default(minutes, 5),
    staleMinutes: z._default(minutes, 15),
    contextPercent: z.optional(z.number().check(z.positive(), z.lte(100))),
  })
  .check(
    z.refine(({ idleMinutes, staleMinutes }) => idleMinutes <= staleMinutes, {
      path: ['staleMinutes'],
      error: 'must not be less than idleMinutes',
    }),
  );

export type Thresholds = z.infer<typeof thresholdsSchema>;

const configSchema = z.strictObject({
  version: z._default(z.literal(1), 1),
  theme: z._default(z.string(), 'default'),
  ascii: z.optional(z.boolean()),
  mouse: z._default(z.boolean(), false),
  poll: z._default(z.boolean(), false),
  snapshots: z._default(z.boolean(), true),
  /** The name under which the lead posts to mailboxes. */
  handle: z._default(z.string(), 'LEAD'),
  thresholds: z.prefault(thresholdsSchema, {}),
  keys: z._default(z.record(z.string(), z.union([z.string(), z.array(z.string())])), {}),
  notifications: z.prefault(
    z.strictObject({
      method: z._default(z.enum(['bell', 'osc9', 'osc777', 'none']), 'bell'),
      title: z._default(z.boolean(), true),
      command: z.optional(z.string()),
      afterSeconds: z._default(z.number().check(z.nonnegative()), 10),
    }),
    {},
  ),
  agentTeams: z.prefault(z.strictObject({ writeInbox: z._default(z.boolean(), false) }), {}),
  loop: z.prefault(
    z.strictObject({
      models: z._default(z.record(z.string(), z.string()), {}),
      timeLimitMinutes: z._default(minutes, 20),
      llamaUrl: z._default(z.string(), 'http://127.0.0.1:8089'),
      postMerge: z.optional(z.string()),
    }),
    {},
  ),
});

export type Config = z.infer<typeof configSchema>;

export function configPath(): string {
  return join(configFolder(), 'config.json');
}

export function defaultConfig(): Config {
  return configSchema.parse({});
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
