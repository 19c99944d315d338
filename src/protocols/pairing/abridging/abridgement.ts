import { statSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import * as z from 'zod/mini';
import { readSaved, save, type SavedResult } from '../../../files/saved-result.ts';
import { attempt } from '../../../platform/errors.ts';
import { teamFolder } from '../../../platform/project.ts';
import type { Team } from '../teams.ts';

// An abridgement says which parts of a long session are past, so that commands and hooks need not read
// them again. It holds none of their text: when a part has changed, or is referred to, all is read.

const schema = z.lazy(() => {
  // `entries` is how many were left to read, which tells when the files have outgrown this.
  const log = z.object({
    gaps: z.array(z.object({ start: z.int(), end: z.int(), lines: z.int() })),
    checksum: z.int(),
    entries: z.int(),
  });
  // One to a line: thousands of names load faster as one string. Advice is named by `mentionKey`.
  const names = z.string();
  const folders = z.object({ folders: names, stamp: z.string(), entries: z.int() });
  return z.object({
    tasks: names,
    advice: names,
    log,
    ledger: log,
    events: log,
    metas: folders,
    chats: folders,
    inboxes: z.object({ byPath: z.record(z.string(), log), entries: z.int() }),
  });
});
export type Abridgement = z.infer<typeof schema>;
export type AbridgedLog = Abridgement['log'];
export type AbridgedFolders = Abridgement['metas'];
/** Whole entries of a log, by their bytes. */
export type Gap = AbridgedLog['gaps'][number];

export const LOGS = { log: 'LOG.md', ledger: 'ADVICE.md', events: 'events.jsonl' } as const;
export const TASK_FILES = { metas: 'meta.json', chats: 'back-forth.md' } as const;

const WHOLE_LOG: AbridgedLog = { gaps: [], checksum: 0, entries: 0 };
const ALL_FOLDERS: AbridgedFolders = { folders: '', stamp: '0', entries: 0 };

export const NOTHING_PAST: Abridgement = {
  tasks: '',
  advice: '',
  log: WHOLE_LOG,
  ledger: WHOLE_LOG,
  events: WHOLE_LOG,
  metas: ALL_FOLDERS,
  chats: ALL_FOLDERS,
  inboxes: { byPath: {}, entries: 0 },
};

export function namesOn(lines: string): string[] {
  return lines === '' ? [] : lines.split('\n');
}

/** Raise this when a reader or a rule changes what may be left out. */
const RULES = '1';

const savedFor = (team: string): SavedResult<Abridgement> => ({ name: `past-${team}`, schema });

export function readAbridgement({ root, team }: Team): Abridgement | null {
  return readSaved(root, savedFor(team), RULES);
}

export function saveAbridgement({ root, team }: Team, abridgement: Abridgement): void {
  save(root, savedFor(team), RULES, abridgement);
}

export function checksumOf(bytes: Buffer, gaps: readonly Gap[]): number {
  return gaps.reduce((sum, { start, end }) => crc32(bytes.subarray(start, end), sum), 0);
}

/** A stamp that changes when `file` does in any of the task folders, and the time of the latest change. */
export function stampOfFolders(
  { root, team }: Team,
  folders: readonly string[],
  file: string,
): { stamp: string; changedAt: number } {
  const tasks = `${root}/${teamFolder(team)}/tasks`;
  let sum = 0;
  let changedAt = 0;
  for (const folder of folders) {
    const stats = attempt(() => statSync(`${tasks}/${folder}/${file}`, { throwIfNoEntry: false }));
    if (!stats) continue;
    // The time is cut short so that the sum keeps its fractions of a millisecond.
    sum += (stats.ctimeMs % 1e9) + stats.size;
    changedAt = Math.max(changedAt, stats.ctimeMs);
  }
  return { stamp: String(sum), changedAt };
}

/** An advice ID without what may differ between two ways of typing it. */
export function mentionKey(id: string): string {
  return id.replace(/[*`_]/g, '').replace(/\W/g, '-').toUpperCase();
}

/** Whatever in a text the ledger's reader could take for an ID in the canonical form. */
export function mentionsIn(text: string): string[] {
  return (text.replace(/[*`_]/g, '').match(/(?:obj|sml|str|fyi)\W\w+\W\d+/gi) ?? []).map(mentionKey);
}
