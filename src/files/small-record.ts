import type * as z from 'zod/mini';
import { attempt } from '../platform/errors.ts';
import { parseJson } from '../platform/validate.ts';
import { readText } from './read.ts';

/** One of our own small JSON files. One that is missing or damaged is null, and is written anew. */
export function readRecord<Value>(root: string, path: string, schema: z.ZodMiniType<Value>): Value | null {
  const text = attempt(() => readText(root, path));
  return text ? parseJson(text, schema).value : null;
}
