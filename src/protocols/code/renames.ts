import { groupBy } from '../../platform/lists.ts';
import { memo } from '../../platform/memo.ts';
import { linesOfVersion, type Version } from './version.ts';

/** As in git, a file was renamed when half of it is still there. */
const MIN_LIKENESS = 0.5;
/** Past this many pairs, only files that did not change are looked for. */
const MAX_PAIRS = 2500;

export interface Ends {
  readonly path: string;
  readonly before: Version | null;
  readonly after: Version | null;
}

/** How many characters the file has in each distinct line. */
const weightsOf = memo((version: Version): { total: number; byLine: Map<string, number> } => {
  const byLine = new Map<string, number>();
  let total = 0;
  for (const line of linesOfVersion(version)) {
    byLine.set(line, (byLine.get(line) ?? 0) + line.length);
    total += line.length;
  }
  return { total, byLine };
});

function likeness(before: Version | null, after: Version | null): number {
  if (!before || !after) return 0;
  const [old, fresh] = [weightsOf(before), weightsOf(after)];
  const larger = Math.max(1, old.total, fresh.total);
  if (Math.min(old.total, fresh.total) < MIN_LIKENESS * larger) return 0;
  let shared = 0;
  for (const [line, weight] of old.byLine) shared += Math.min(weight, fresh.byLine.get(line) ?? 0);
  return shared / larger;
}

/** For each new file that was renamed, the deleted one that it came from. */
export function renamesAmong<File extends Ends>(files: readonly File[]): Map<File, File> {
  const renames = new Map<File, File>();
  const isFile = ({ path }: File): boolean => !path.endsWith('/');
  const gone = new Set(files.filter((file) => file.after === null && isFile(file)));
  if (gone.size === 0) return renames;
  const pair = (fresh: File, old: File | undefined): void => {
    if (old && !renames.has(fresh) && gone.delete(old)) renames.set(fresh, old);
  };
  const added = files.filter((file) => file.before === null && isFile(file));
  const byHash = groupBy(gone, ({ before }) => before?.hash);
  for (const fresh of added) pair(fresh, byHash.get(fresh.after?.hash)?.shift());

  const rest = added.filter((fresh) => !renames.has(fresh));
  if (rest.length * gone.size > MAX_PAIRS) return renames;
  const scored = rest.flatMap((fresh) =>
    [...gone].map((old) => ({ fresh, old, score: likeness(old.before, fresh.after) })),
  );
  const likely = scored.filter(({ score }) => score >= MIN_LIKENESS).sort((a, b) => b.score - a.score);
  for (const { fresh, old } of likely) pair(fresh, old);
  return renames;
}
