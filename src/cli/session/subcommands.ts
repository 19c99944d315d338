import { CODE } from './diff.ts';
import { READING } from './reading.ts';
import type { Subcommand } from './subcommand.ts';
import { WRITING } from './writing.ts';

export const SUBCOMMANDS: ReadonlyMap<string, Subcommand> = new Map(
  Object.entries({ ...WRITING, ...READING, ...CODE }),
);

export function usageOf(name: string): string {
  return `${name} ${SUBCOMMANDS.get(name)?.usage ?? ''}`.trimEnd();
}
