import { compareText } from '../../platform/lists.ts';
import { count } from '../../platform/words.ts';
import type { CodeJournal, Snapshot } from './formats/journal.ts';
import type { Omission } from './formats/records.ts';
import { editsBetween, splitLines, type LineEdit } from './lines.ts';
import { isSameContent, linesOfVersion, type Version } from './version.ts';

/** Lines added and removed. */
export interface Size {
  readonly added: number;
  readonly removed: number;
}

export interface FileDiff extends Size {
  readonly path: string;
  readonly before: Version | null;
  readonly after: Version | null;
  /** Why its lines cannot be shown. */
  readonly omitted: Omission | null;
  readonly edits: readonly LineEdit[];
}

export interface Diff extends Size {
  /** In order of path. */
  readonly files: readonly FileDiff[];
}

function compare(path: string, before: Version | null, after: Version | null): FileDiff {
  const omitted = after?.omitted ?? before?.omitted ?? null;
  let edits: readonly LineEdit[] = [];
  if (omitted === null) {
    edits =
      after?.base === before ? after.edits : editsBetween(linesOfVersion(before), linesOfVersion(after));
  }
  const added = edits.reduce((sum, [, , text]) => sum + splitLines(text).length, 0);
  const removed = edits.reduce((sum, [, gone]) => sum + gone, 0);
  return { path, before, after, omitted, edits, added, removed };
}

/** A task's files are compared again whenever one of them changes, so each pair of versions is remembered. */
const compared = new WeakMap<Version, FileDiff[]>();

/** Null when the two are the same. */
export function diffOfFile(path: string, before: Version | null, after: Version | null): FileDiff | null {
  const key = after ?? before;
  if (key === null || isSameContent(before, after)) return null;
  const earlier = compared.get(key) ?? [];
  const known = earlier.find((each) => each.before === before && each.after === after);
  if (known) return known;
  const diff = compare(path, before, after);
  compared.set(key, [diff, ...earlier.slice(0, 3)]);
  return diff;
}

export function diffOfFiles(files: readonly FileDiff[]): Diff {
  return {
    files: files.toSorted((a, b) => compareText(a.path, b.path)),
    added: files.reduce((sum, { added }) => sum + added, 0),
    removed: files.reduce((sum, { removed }) => sum + removed, 0),
  };
}

/** A file that has come to be ignored is never shown, not even as it was before that. */
export function isIgnored(journal: CodeJournal, path: string): boolean {
  return journal.latest.get(path)?.after?.omitted === 'ignored';
}

/** What these snapshots changed, taken together. */
export function diffOfSnapshots(journal: CodeJournal, snapshots: readonly Snapshot[]): Diff {
  const ends = new Map<string, { before: Version | null; after: Version | null }>();
  for (const { steps } of snapshots) {
    for (const { path, before, after } of steps) {
      const first = ends.get(path);
      ends.set(path, { before: first ? first.before : before, after });
    }
  }
  return diffOfFiles(
    [...ends].flatMap(([path, { before, after }]) =>
      isIgnored(journal, path) ? [] : (diffOfFile(path, before, after) ?? []),
    ),
  );
}

/** What changed after the snapshot `from`, up to and with `to`. */
export function diffBetween(journal: CodeJournal, from: number, to: number): Diff {
  return diffOfSnapshots(journal, journal.snapshots.slice(from + 1, to + 1));
}

export function linesChanged({ added, removed }: Size): number {
  return added + removed;
}

/** `+18 −4`. */
export function sizeText({ added, removed }: Size): string {
  return `+${added} −${removed}`;
}

/** `+18 −4 in 2 files`. */
export function changeSummary(diff: Diff): string {
  return diff.files.length === 0 ? 'no change' : `${sizeText(diff)} in ${count(diff.files.length, 'file')}`;
}
