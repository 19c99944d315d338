import { statSync } from 'node:fs';
import * as z from 'zod/mini';
import { attempt } from '../platform/errors.ts';
import { CONSOLE_FOLDER } from '../platform/project.ts';
import { jsonLine, parseJson } from '../platform/validate.ts';
import { ownBatch } from './own-folder.ts';
import { readText } from './read.ts';

// What a hook needs of a long file is worked out once for each state of that file, and saved.

/** Changes whenever the file or the folder's listing does. */
export function stampOf(path: string): string {
  const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
  return stats ? `${stats.ino}:${stats.size}:${stats.ctimeMs}` : '';
}

export interface SavedResult<Value> {
  readonly name: string;
  readonly schema: z.ZodMiniType<Value>;
}

function pathOf(name: string): string {
  return `${CONSOLE_FOLDER}/cache/${name}.json`;
}

/** Null when none was saved for this `stamp`. */
export function readSaved<Value>(
  root: string,
  { name, schema }: SavedResult<Value>,
  stamp: string,
): Value | null {
  const text = attempt(() => readText(root, pathOf(name)));
  if (!text) return null;
  const saved = z.object({ version: z.literal(1), stamp: z.literal(stamp), value: schema });
  return parseJson(text, saved).value?.value ?? null;
}

/** Take `stamp` before reading the sources, so that a change meanwhile outdates the result. */
export function save<Value>(root: string, { name }: SavedResult<Value>, stamp: string, value: Value): void {
  // It only saves time, so failing to write it is no fault.
  attempt(() =>
    ownBatch(root)
      .replace(pathOf(name), jsonLine({ version: 1, stamp, value }))
      .commit(),
  );
}
