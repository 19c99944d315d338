import { statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../platform/errors.ts';
import { unique } from '../../platform/lists.ts';
import { SESSIONS_FOLDER } from '../../platform/project.ts';
import { linesOf } from '../../platform/words.ts';
import type { Batch } from '../../files/batch.ts';
import { namesIn, readText } from '../../files/read.ts';
import { textsUnder, unfilledLines } from './formats/notes.ts';

// The project's memory of how its sessions went.

export const ALL_RETROS = `${SESSIONS_FOLDER}/RETRO.md`;
const MAX_FILES = 20;

/** Adds a team's RETRO.md to the project's, where it outlives the team's folder. Unfilled prompts are left out. */
export function accumulateRetro(batch: Batch, text: string): void {
  const unfilled = new Set(unfilledLines(text));
  const entry = linesOf(text)
    .filter((line) => !unfilled.has(line))
    .join('\n')
    .replace(/^\s*# .*\n/, '')
    .trim();
  // One that cannot be read is left alone. The team's own file is read for earlier retros too.
  const all = attempt(() => readText(batch.root, ALL_RETROS) ?? '');
  if (entry === '' || all === undefined || linesOf(all).join('\n').includes(entry)) return;
  batch.append(ALL_RETROS, `${all.trim() === '' ? '# Popcorn XP Retro\n' : ''}\n${entry}\n`);
}

/** The items of a list, each with the lines that it wraps onto. */
function itemsIn(section: string): string[] {
  return section.split(/\n(?=\s*(?:[-*+]|\d+[.)])\s|\S)/).map((item) =>
    item
      .replace(/^\s*(?:[-*+]|\d+[.)])\s+/, '')
      .replace(/\s+/g, ' ')
      .trim(),
  );
}

/** What earlier retros in this project recommended, the latest last. */
export function earlierRecommendations(root: string): string[] {
  const teams = namesIn(root, SESSIONS_FOLDER).map((name) => `${SESSIONS_FOLDER}/${name}/RETRO.md`);
  const newest = [ALL_RETROS, ...teams]
    .map((path) => ({
      path,
      at: attempt(() => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs) ?? 0,
    }))
    .filter(({ at }) => at > 0)
    .sort((a, b) => a.at - b.at)
    .slice(-MAX_FILES);
  const items = newest
    .flatMap(({ path }) => textsUnder(attempt(() => readText(root, path)) ?? '', /^\W*recommendations?\b/i))
    .flatMap(itemsIn)
    .filter((item) => !/^(|\{.*\}|<!--.*-->|-{3,})$/.test(item));
  return unique(items.toReversed()).reverse();
}
