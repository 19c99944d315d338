import type * as z from 'zod/mini';
import { readText } from '../../files/read.ts';
import { attempt } from '../../platform/errors.ts';
import { CONSOLE_FOLDER } from '../../platform/project.ts';
import { parseJson } from '../../platform/validate.ts';
import { projectStateFolder } from '../branch/branch.ts';

// A loop lives in two places. The project holds copies for people to read, which agents could forge.
// The user's state folder holds the worktree, and the record from which everything is decided.

export const LOOPS_FOLDER = `${CONSOLE_FOLDER}/loops`;
export const SUMMARY_FILE = 'state.json';
export const RECORD_FILE = 'record.json';

export const TEXT_FILES = {
  packet: 'packet.md',
  spec: 'spec.md',
  plan: 'plan.md',
  diff: 'changes.diff',
  changes: 'since-rejection.diff',
  verification: 'verify.log',
  log: 'executor.log',
  retro: 'retro.md',
} as const;
export type TextName = keyof typeof TEXT_FILES;

/** A file of the loop's folder in the project, relative to the project. */
export function shownPath(id: string, file: string): string {
  return `${LOOPS_FOLDER}/${id}/${file}`;
}

/** Holds one private folder for each of the project's loops. */
export function recordsFolder(root: string): string {
  return projectStateFolder('loops', root);
}

/** Null when the file is missing, or is not what it should be. */
export function readJson<Value>(folder: string, path: string, schema: z.ZodMiniType<Value>): Value | null {
  return parseJson(attempt(() => readText(folder, path)) ?? '', schema).value;
}
